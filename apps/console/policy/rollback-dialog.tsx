/** A rollback, bound to the revision that it was compared with. */
import { useState } from 'react';
import type { ListedRevision } from '#client';
import { Text } from '../actions/text.js';
import { Button } from '../design/button.js';
import { FormDialog } from '../design/dialog.js';
import { TextField } from '../design/fields.js';
import { Notice } from '../design/surfaces.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { Changes, useComparison } from './comparison.js';
import { ignoreConflict } from './publications.js';

export const revisionName = (revision: number): string => (revision === 0 ? 'no policy' : `revision ${revision}`);

interface RollbackProps {
  to: number;
  /** The layer's revision in force, as last heard. */
  inForce: ListedRevision;
  onClose: () => void;
}

export function RollbackDialog({ to, inForce, onClose }: RollbackProps) {
  const { api } = useSession();
  const { fleet } = inForce;
  const [from, setFrom] = useState(inForce.revision);
  const [comment, setComment] = useState('');
  const comparison = useComparison({ from, to, fleet });
  const rollBack = useChange(
    () =>
      api.policy
        .rollBack({ revision: to, fleet, comment: comment.trim() || undefined }, { ifMatch: from })
        .catch(ignoreConflict),
    {
      what: `Rolling back to ${revisionName(to)}`,
      refreshes: ['policy'],
      confirmation: (made) =>
        made &&
        (made.unchanged
          ? `Nothing changed: revision ${made.revision} has this text already.`
          : `Revision ${made.revision} is in force, with ${to === 0 ? 'no policy' : `the text of ${to}`}.`),
      onDone: (made) => (made ? onClose() : setRefused(from)),
    },
  );
  const [refused, setRefused] = useState<number>();
  // While its own answer is outstanding or lost, the newer revision may be this very rollback.
  const isNewer = inForce.revision > from && !rollBack.isPending && !rollBack.error;
  const isOvertaken = isNewer || refused === from;
  const notice = isOvertaken && (
    <Notice
      tone="ask"
      actions={
        isNewer && <Button onClick={() => setFrom(inForce.revision)}>Compare with revision {inForce.revision}</Button>
      }
    >
      <strong>
        <Text>{isNewer ? `${inForce.author.id} published revision ${inForce.revision}` : 'Somebody published'}</Text>{' '}
        while this was open.
      </strong>{' '}
      Nothing was rolled back, as that would undo their change too.
    </Notice>
  );
  return (
    <FormDialog
      wide
      notice={notice}
      title={`Roll back to ${revisionName(to)}?`}
      action="Roll back"
      disabled={!comparison.data || isOvertaken}
      change={rollBack}
      onSubmit={rollBack.submit}
      onClose={onClose}
    >
      <p>
        {to === 0 ? 'The layer is emptied' : 'Its text is published again'}, as a new revision. This is what would
        change from revision {from}.
      </p>
      <Changes query={comparison} />
      <TextField label="Comment" placeholder="Why roll back?" maxLength={2000} value={comment} onChange={setComment} />
    </FormDialog>
  );
}
