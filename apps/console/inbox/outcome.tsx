/** How an approval ended, and who ended it. */
import type { Approval } from '#client';
import { answererText, endingText, grantLimits } from '#contract';
import { Text } from '../actions/text.js';
import { duration, moment, secondsBetween } from '../design/format.js';
import { Notice } from '../design/surfaces.js';

const answers = {
  once: 'allowed it once',
  session: 'allowed it, with a grant for the session',
  always: 'allowed it, with a grant for the fleet',
  deny: 'denied it',
};

export function OutcomeText({ approval }: { approval: Approval }) {
  const { status, cause, choice, scope, comment, answered_by, answered_with, created_at, settled_at } = approval;
  if (status === 'expired') return <>Nobody answered in time, so it was denied.</>;
  if (status === 'withdrawn') return <>The agent withdrew it, so it needs no answer.</>;
  if (endingText(cause)) return <>It was denied when {endingText(cause)}.</>;
  if (!choice || !answered_by)
    return (
      <>
        It was denied when its fleet was frozen
        {answered_by && (
          <>
            {' '}
            by <Text>{answered_by.id}</Text>
          </>
        )}
        .
      </>
    );
  return (
    <>
      <strong>
        <Text>{answererText(approval) ?? ''}</Text>
      </strong>{' '}
      {answers[choice]}
      {scope === 'rule' && ', for the whole rule'}
      {answered_with && ', along with another request'}
      {settled_at && `, after ${duration(secondsBetween(created_at, settled_at))}`}, via {answered_by.via}.{' '}
      {grantLimits(approval, moment)}
      {comment && (
        <>
          {' '}
          “<Text>{comment}</Text>”
        </>
      )}
    </>
  );
}

export function Outcome({ approval }: { approval: Approval }) {
  const tone = approval.status === 'approved' ? 'allow' : 'neutral';
  return (
    <Notice tone={tone}>
      <OutcomeText approval={approval} />
    </Notice>
  );
}
