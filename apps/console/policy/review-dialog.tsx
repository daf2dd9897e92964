/** The last look before a publication: the diff and the backtest. */
import type { PolicyDraft } from '#client';
import { FormDialog } from '../design/dialog.js';
import { TextField } from '../design/fields.js';
import { Part } from '../design/surfaces.js';
import { statusOf } from '../requests/query-client.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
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
  // No failure: the editor then says who published first, and offers the merge.
  const unlessOvertaken = (error: unknown) => (statusOf(error) === 412 ? undefined : Promise.reject(error));
  const publish = useChange(
    () =>
      api.policy
        .publish({ ...document, comment: comment.trim() || undefined }, { fleet, ifMatch: base })
        .catch(unlessOvertaken),
    {
      what: 'Publishing',
      refreshes: ['policy'],
      confirmation: (made) => made && `Revision ${made.revision} is in force.`,
      onDone(made) {
        if (made) onPublished();
        onClose();
      },
    },
  );

  return (
    <FormDialog
      wide
      title={`Publish ${fleet ? `the layer of ${fleet}` : "the organisation's policy"}`}
      action="Publish"
      change={publish}
      onSubmit={publish.submit}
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
