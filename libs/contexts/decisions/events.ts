/** The record of a decision. Every text in it is masked. */
import type { DecisionStep, Decision, DecisionRequest, Judgement, Review } from '#contract';
import { defineEvent, type RecordedEvent } from '#platform';

export interface DecisionRecord extends Judgement {
  fleet: string;
  /** With `env_type` and `unattended` as they counted, which may be the key's. */
  request: DecisionRequest;
  /** The facts that were true. The grants that counted are in `findings[].cleared`. */
  facts: { frozen?: true; unattended_key?: true; paired?: true };
  /** `model` when the reviewer of `smart` mode cleared what the chain would have asked about. */
  step: DecisionStep | 'model';
  /** Masking or the omission of content changed the action, so a replay may differ. */
  lossy: boolean;
  policy_revision: number;
  engine_version: string;
  approval?: { id: string; timeout: number };
  handed_to_host?: true;
  review?: Review;
}

/** Its id is the decision's. */
export const decisionMade = defineEvent<DecisionRecord>('decision.made', { version: 1 });

/** The answer is made from the event alone, so a retry gets the very same one. */
export function toDecision({ id, seq, at, data }: RecordedEvent<DecisionRecord>): Decision {
  const { verdict, rule, reason, findings, policy_revision, handed_to_host, review } = data;
  const approval = data.approval && {
    id: data.approval.id,
    expires_at: new Date(Date.parse(at) + data.approval.timeout * 1000).toISOString(),
  };
  return { id, seq, verdict, rule, reason, findings, policy_revision, approval, handed_to_host, review };
}
