/** The event of a decision. */
import { DecisionRecord, type Decision } from '#contract';
import { defineEvent, type RecordedEvent } from '#platform';

export type { DecisionRecord };

/** Its id is the decision's. */
export const decisionMade = defineEvent('decision.made', DecisionRecord, {
  erasable: true,
  // The first release would show an offline decision as one of its own.
  format: ({ offline }) => offline && 2,
});

/** The answer is made from the event alone, so a retry gets the very same one. */
export function toDecision({ id, seq, at, data }: RecordedEvent<DecisionRecord>): Decision {
  const { verdict, rule, reason, findings, advice, would, policy_revision, handed_to_host, review } = data;
  const approval = data.approval && {
    id: data.approval.id,
    expires_at: new Date(Date.parse(at) + data.approval.timeout * 1000).toISOString(),
  };
  return { id, seq, verdict, rule, reason, findings, advice, would, policy_revision, approval, handed_to_host, review };
}
