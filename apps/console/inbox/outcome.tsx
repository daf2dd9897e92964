/** How an approval ended, and who ended it. */
import type { Approval } from '#client';
import { Text } from '../actions/text.js';
import { Notice } from '../design/surfaces.js';
import { duration, secondsBetween } from '../design/words.js';

const answers = {
  once: 'allowed it once',
  session: 'allowed it for the session',
  always: 'allowed it always',
  deny: 'denied it',
};

type Settled = Pick<Approval, 'status' | 'choice' | 'scope' | 'comment' | 'answered_by' | 'created_at' | 'settled_at'>;

export function OutcomeText({
  approval: { status, choice, scope, comment, answered_by, created_at, settled_at },
}: {
  approval: Settled;
}) {
  if (status === 'expired') return <>Nobody answered in time, so it was denied.</>;
  if (status === 'withdrawn') return <>The agent withdrew it, so it needs no answer.</>;
  if (!choice || !answered_by) return <>It was denied when its fleet was frozen.</>;
  return (
    <>
      <strong>
        <Text>{answered_by.id}</Text>
      </strong>{' '}
      {answers[choice]}
      {scope === 'rule' && ', for the whole rule'}
      {settled_at && `, after ${duration(secondsBetween(created_at, settled_at))}`}, via {answered_by.via}.
      {comment && (
        <>
          {' '}
          “<Text>{comment}</Text>”
        </>
      )}
    </>
  );
}

export function Outcome({ approval }: { approval: Settled }) {
  const tone = approval.status === 'approved' ? 'allow' : 'neutral';
  return (
    <Notice tone={tone}>
      <OutcomeText approval={approval} />
    </Notice>
  );
}
