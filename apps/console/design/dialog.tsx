/** Modal dialogs, on the browser's own element: it traps the focus and closes on Escape. */
import './overlays.css';
import { X } from 'lucide-react';
import { useId, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { ChangeState } from '../requests/use-change.js';
import { Button, IconButton } from './button.js';
import { Failure, FailureList } from './failure.js';

interface DialogProps {
  title: string;
  wide?: boolean;
  /** Without it, only the dialog's own buttons can close it. */
  onClose?: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The focus starts on its first field, or else on its submit button. */
export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    if (!wide) dialog?.querySelector<HTMLElement>('input:not([type=radio]), [type=submit]')?.focus();
    return () => dialog?.close();
  }, [wide]);
  return createPortal(
    <dialog
      ref={element}
      className="dialog"
      data-wide={wide}
      aria-labelledby={titleId}
      // An Enter that is still held from opening it must not confirm it.
      onKeyDown={(event) => event.key === 'Enter' && event.repeat && event.preventDefault()}
      onCancel={(event) => {
        event.preventDefault();
        onClose?.();
      }}
      // A second Escape closes the element whatever the page says.
      onClose={({ currentTarget: dialog }) => dialog.isConnected && !dialog.open && dialog.showModal()}
    >
      <div className="dialog-head">
        <h2 id={titleId}>{title}</h2>
        <IconButton label="Close" icon={X} disabled={!onClose} onClick={onClose} />
      </div>
      {children}
      <FailureList />
    </dialog>,
    document.body,
  );
}

export function DialogBody({ footer, children }: { footer?: ReactNode; children: ReactNode }) {
  return (
    <>
      <div className="dialog-body stack">{children}</div>
      {footer && <div className="dialog-foot">{footer}</div>}
    </>
  );
}

interface FormDialogProps extends DialogProps {
  /** The submit button's words. */
  action: string;
  destructive?: boolean;
  disabled?: boolean;
  /** Left out where nothing is sent. */
  change?: ChangeState;
  /** News that bears on the change. It stands by the buttons, however far the dialog is scrolled. */
  notice?: ReactNode;
  onSubmit: () => void;
  onClose: () => void;
}

/** A dialog that makes one change. It stays open until that is answered; if refused, it says why and keeps what was typed. */
export function FormDialog({
  action,
  destructive,
  disabled,
  change,
  notice,
  onSubmit,
  children,
  ...dialog
}: FormDialogProps) {
  function cancel() {
    change?.dismiss();
    dialog.onClose();
  }
  const footer = (
    <>
      {notice}
      <Failure error={change?.error} />
      <Button disabled={change?.isPending} onClick={cancel}>
        Cancel
      </Button>
      <Button type="submit" look={destructive ? 'destructive' : 'primary'} busy={change?.isPending} disabled={disabled}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} onClose={change?.isPending ? undefined : cancel}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <DialogBody footer={footer}>{children}</DialogBody>
      </form>
    </Dialog>
  );
}

/** A button that opens a dialog, whose state starts afresh each time. */
export function DialogButton({
  dialog,
  ...button
}: Parameters<typeof Button>[0] & { dialog: (close: () => void) => ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...button} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}
