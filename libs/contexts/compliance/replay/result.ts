/** What becomes of one decision in a replay. */
import type { Judgement } from '#contract';

/** Why a decision cannot be replayed. */
export const reasons = [
  'masked',
  'erased',
  'content_not_kept',
  'engine_version',
  'before_export',
  'unconfirmed',
  'engine_limit',
  'unreadable',
] as const;
export type Reason = (typeof reasons)[number];

/** Why a decision is not a match. */
export interface Objection {
  readonly kind: 'differs' | Reason;
  readonly detail?: string;
  /** What the engine answers. For a decision that cannot be replayed, it is the answer to what was kept. */
  readonly replayed?: Pick<Judgement, 'verdict' | 'rule'>;
}

export interface Match {
  readonly kind: 'match';
  /** It runs a script that is not in the record, so that nothing was found in that is taken on trust. */
  readonly runsScript: boolean;
}

export type Result = Match | Objection;

export const differs = (detail: string): Objection => ({ kind: 'differs', detail });

/** A contradiction outweighs a doubt. */
export const gravest = (objections: readonly (Objection | undefined)[]): Objection | undefined =>
  objections.find((each) => each?.kind === 'differs') ?? objections.find(Boolean);
