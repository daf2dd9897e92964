/** A button for taking something away, which first says what will follow. */
import type { ReactNode } from 'react';
import { useChange } from '../requests/use-change.js';
import { FormDialog, DialogButton } from './dialog.js';

interface ConfirmProps<Result> {
  /** The verb, and what it is done to. */
  action: string;
  subject: string;
  run: () => Promise<Result>;
  refreshes: readonly string[];
  confirmation: string | ((result: Result) => string);
  children: ReactNode;
}

export function Confirm<Result>(props: ConfirmProps<Result>) {
  const { action, subject } = props;
  return (
    <DialogButton aria-label={`${action} ${subject}`} dialog={(close) => <Question {...props} close={close} />}>
      {action}
    </DialogButton>
  );
}

function Question<Result>({
  action,
  subject,
  run,
  refreshes,
  confirmation,
  close,
  children,
}: ConfirmProps<Result> & { close: () => void }) {
  const change = useChange(run, {
    what: `${action} ${subject}`,
    refreshes,
    confirmation: typeof confirmation === 'string' ? () => confirmation : confirmation,
    onDone: close,
  });
  return (
    <FormDialog
      title={`${action} ${subject}?`}
      action={action}
      destructive
      change={change}
      onSubmit={change.submit}
      onClose={close}
    >
      {children}
    </FormDialog>
  );
}
