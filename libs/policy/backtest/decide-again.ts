/** Turns a decision's record into a call of `decide`, for a backtest and for the replay of an export alike. */
import type { Judgement } from '#contract';
import {
  decide,
  factsOf,
  within,
  type Facts,
  type Outcome,
  type Policy,
  type RecordEnvelope,
  type RecordOfFacts,
} from '#engine';

/** What is needed of a decision's record. */
export interface PastDecision extends RecordOfFacts, Pick<Judgement, 'verdict' | 'rule'> {
  readonly envelope: RecordEnvelope;
  readonly policy_revision: number;
  readonly lossy: boolean;
}

export const mayLackContent = ({ lossy, request }: PastDecision): boolean => lossy && request.action.kind === 'file';

/** `instead` takes the place of the recorded facts that it names. Undefined if it takes more than `effort`. */
export const decideAgain = (policy: Policy, past: PastDecision, effort: number, instead?: Facts): Outcome | undefined =>
  within(effort, () => decide(policy, past.request, { ...factsOf(past, past.envelope), ...instead }));
