/** Tells an admin that somebody else has published while they were editing, and offers to merge. */
import { GitMerge } from 'lucide-react';
import type { StoredPolicy } from '#client';
import { Text } from '../actions/text.js';
import { Button } from '../design/button.js';
import { Dialog, DialogBody, DialogButton } from '../design/dialog.js';
import { Notice } from '../design/surfaces.js';
import { Comparison } from './comparison.js';

export function TheirChanges({
  published: { revision, author, comment, fleet },
  base,
  onMerge,
}: {
  published: StoredPolicy;
  base: number;
  onMerge: () => void;
}) {
  const theirs = (close: () => void) => (
    <Dialog wide title="Published while you were editing" onClose={close}>
      <DialogBody>
        <Comparison sides={{ from: base, to: revision, fleet }} />
      </DialogBody>
    </Dialog>
  );
  const actions = (
    <>
      <DialogButton dialog={theirs}>See their changes</DialogButton>
      <Button look="primary" icon={GitMerge} onClick={onMerge}>
        Merge into my draft
      </Button>
    </>
  );
  return (
    <Notice tone="ask" actions={actions}>
      <strong>
        <Text>{author?.id ?? 'Somebody'}</Text> published revision {revision} while you were editing
      </strong>
      {comment ? (
        <>
          : “<Text>{comment}</Text>”.
        </>
      ) : (
        '.'
      )}{' '}
      Your draft is safe. Merge their changes into it before you publish.
    </Notice>
  );
}
