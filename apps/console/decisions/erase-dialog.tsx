/** Erases one decision, as for a secret that masking missed. */
import { useState } from 'react';
import { FormDialog } from '../design/dialog.js';
import { TextField } from '../design/fields.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';

export function EraseDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const { api } = useSession();
  const [reason, setReason] = useState('');
  const erase = useChange(() => api.decisions.erase({ decision_id: id, reason: reason.trim() || undefined }), {
    what: 'Erasing the decision',
    refreshes: ['decisions', 'approvals', 'exports'],
    confirmation: () => 'The decision is erased.',
    onDone: onClose,
  });
  return (
    <FormDialog
      title="Erase this decision?"
      action="Erase for good"
      destructive
      change={erase}
      onSubmit={erase.submit}
      onClose={onClose}
    >
      <p>
        Its text and its approval go for good, and stored exports that hold it are withdrawn. The chain still verifies,
        and records that you erased it.
      </p>
      <TextField
        label="Reason"
        required
        maxLength={500}
        value={reason}
        onChange={setReason}
        hint="This is kept for ever, so do not repeat the secret."
      />
    </FormDialog>
  );
}
