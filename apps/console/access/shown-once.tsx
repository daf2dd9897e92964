/** A secret that the server will not show again. */
import type { ReactNode } from 'react';
import { Button } from '../design/button.js';
import { Dialog, DialogBody } from '../design/dialog.js';
import { Notice, Snippet } from '../design/surfaces.js';
import { useArmed } from '../design/time.js';

interface ShownOnceProps {
  what: string;
  secret: string;
  onClose: () => void;
  children: ReactNode;
  /** Shown last: how to use the secret. */
  usage?: ReactNode;
}

/** Only Done closes it, and that has no focus: an impatient Enter or Escape must not take the secret away. */
export function ShownOnce({ what, secret, onClose, children, usage }: ShownOnceProps) {
  const armed = useArmed(1000);
  return (
    <Dialog title={`Your new ${what}`}>
      <DialogBody
        footer={
          <Button look="primary" disabled={!armed} onClick={onClose}>
            Done
          </Button>
        }
      >
        <Snippet text={secret} label={`the ${what}`} />
        <Notice tone="ask">Copy it now. It is not shown again.</Notice>
        <p>{children}</p>
        {usage}
      </DialogBody>
    </Dialog>
  );
}
