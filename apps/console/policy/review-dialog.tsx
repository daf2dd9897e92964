/** The last look before a publication: the diff and the backtest. */
import type { PolicyDraft } from '#client';
import { FormDialog } from '../design/dialog.js';
import { TextField } from '../design/fields.js';
import { Notice, Part } from '../design/surfaces.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { Backtest } from './backtest.js';
import { Comparison } from './comparison.js';
import { ignoreConflict } from './publications.js';

interface ReviewProps {
  draft: PolicyDraft;
  /** The revision that the draft started from. If the layer has moved since, nothing is published. */
  base: number;
  /** The layer's revision in force, if that is no longer `base`. */
  newer?: number;
  comment: string;
  onComment: (comment: string) => void;
  onPublished: (revision: number) => void;
  onClose: () => void;
}

export function ReviewDialog({ draft, base, newer, comment, onComment, onPublished, onClose }: ReviewProps) {
  const { api } = useSession();
  const { fleet, ...document } = draft;
  const publish = useChange(
    () =>
      api.policy
        .publish({ ...document, comment: comment.trim() || undefined }, { fleet, ifMatch: base })
        .catch(ignoreConflict),
    {
      what: 'Publishing',
      refreshes: ['policy'],
      confirmation: (made) =>
        made &&
        (made.unchanged
          ? `Nothing changed: revision ${made.revision} has this text already.`
          : `Revision ${made.revision} is in force.`),
      onDone(made) {
        if (made) onPublished(made.revision);
        onClose();
      },
    },
  );

  const notice = newer !== undefined && !publish.isPending && !publish.error && (
    <Notice tone="ask">
      <strong>Revision {newer} was published while this was open.</strong> Your draft is safe, and cannot be published
      until you have merged that into it.
    </Notice>
  );
  return (
    <FormDialog
      wide
      notice={notice}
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
