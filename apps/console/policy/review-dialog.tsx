/** The last look before a publication: the diff and the backtest. */
import type { PolicyDraft } from '#client';
import { FormDialog } from '../design/dialog.js';
import { TextField } from '../design/fields.js';
import { Part } from '../design/surfaces.js';
import { statusOf } from '../sign-in/query-client.js';
import { useChange, useSession } from '../sign-in/session.js';
import { Backtest } from './backtest.js';
import { Comparison } from './comparison.js';

interface ReviewProps {
  draft: PolicyDraft;
  /** The revision that the draft started from. If the layer has moved since, nothing is published. */
  base: number;
  comment: string;
  onComment: (comment: string) => void;
  onPublished: () => void;
  onClose: () => void;
}

export function ReviewDialog({ draft, base, comment, onComment, onPublished, onClose }: ReviewProps) {
  const { api } = useSession();
  const { fleet, ...document } = draft;
  const publish = useChange(
    () => api.policy.publish({ ...document, comment: comment.trim() || undefined }, { fleet, ifMatch: base }),
    {
      refreshes: ['policy'],
      confirmation: ({ revision }) => `Revision ${revision} is in force.`,
      onDone() {
        onPublished();
        onClose();
      },
    },
  );
  // The editor then says who published first, and offers the merge.
  const backToMerge = (error: Error) => statusOf(error) === 412 && onClose();

  return (
    <FormDialog
      wide
      title={`Publish ${fleet ? `the layer of ${fleet}` : "the organisation's policy"}`}
      action="Publish"
      change={publish}
      onSubmit={() => publish.mutate(undefined, { onError: backToMerge })}
      onClose={onClose}
    >
      <Part title="What changes">
        <Comparison sides={{ ...draft, from: base }} />
      </Part>
      <Part title="Backtest">
        <Backtest draft={draft} />
      </Part>
      <TextField label="Comment" placeholder="Why this change?" maxLength={2000} value={comment} onChange={onComment} />
    </FormDialog>
  );
}
