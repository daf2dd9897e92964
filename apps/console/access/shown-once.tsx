/** A secret that the server will not show again. */
import type { ReactNode } from 'react';
import { Button } from '../design/button.js';
import { Dialog, DialogBody } from '../design/dialog.js';
import { Notice, Snippet } from '../design/surfaces.js';

interface ShownOnceProps {
  what: string;
  secret: string;
  onClose: () => void;
  children: ReactNode;
}

export function ShownOnce({ what, secret, onClose, children }: ShownOnceProps) {
  return (
    <Dialog title={`Your new ${what}`} onClose={onClose}>
      <DialogBody
        footer={
          <Button type="submit" look="primary" onClick={onClose}>
            Done
          </Button>
        }
      >
        <Snippet text={secret} label={`the ${what}`} />
        <Notice tone="ask">Copy it now. It is not shown again.</Notice>
        <p>{children}</p>
      </DialogBody>
    </Dialog>
  );
}
