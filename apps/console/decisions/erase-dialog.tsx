/** Erases one decision, as for a secret that masking missed. */
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { ErasurePreview } from '#client';
import { FormDialog } from '../design/dialog.js';
import { TextField } from '../design/fields.js';
import { count } from '../design/format.js';
import { Loaded } from '../design/states.js';
import { Notice } from '../design/surfaces.js';
import { Withdrawals } from '../exports/withdrawals.js';
import { queryClient } from '../requests/query-client.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { storyKey } from './use-story.js';

function Consequences({ events, grants, withdraws, pending_approval_id }: ErasurePreview) {
  if (events === 0) return <Notice tone="neutral">This decision is already erased.</Notice>;
  if (pending_approval_id)
    return (
      <Notice tone="ask">Its approval is still waiting. It can be erased once that is answered or has expired.</Notice>
    );
  return (
    <>
      <p>
        {events > 1 ? 'Its text goes, with any approval, outcome and discrepancy,' : 'Its text goes'} for good. The
        chain still verifies, and records that you erased it.
      </p>
      <Withdrawals files={withdraws} />
      {grants > 0 && (
        <Notice tone="ask">Erasing revokes nothing: {count(grants, 'grant')} given with it will go on working.</Notice>
      )}
    </>
  );
}

export function EraseDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const { api } = useSession();
  const [reason, setReason] = useState('');
  const preview = useQuery({
    queryKey: ['erasure', id],
    queryFn: () => api.decisions.previewErasure(id),
    gcTime: 0,
    refetchInterval: 3000,
  });
  async function send() {
    const erased = await api.decisions.erase({ decision_id: id, reason: reason.trim() || undefined });
    // Any page that was visited may hold a copy, and would show it again while it reloads.
    queryClient.removeQueries({ type: 'inactive' });
    queryClient.setQueryData(storyKey(id), erased);
  }
  const erase = useChange(send, {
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
      disabled={!preview.data || preview.data.pending_approval_id !== null}
      change={erase}
      onSubmit={erase.submit}
      onClose={onClose}
    >
      <Loaded query={preview}>{(data) => <Consequences {...data} />}</Loaded>
      <TextField
        label="Reason"
        required
        pattern=".*\S.*"
        title="A reason needs more than spaces."
        maxLength={500}
        value={reason}
        onChange={setReason}
        hint="This is kept for ever, so do not repeat the secret."
      />
    </FormDialog>
  );
}
