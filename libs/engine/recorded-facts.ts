/** How a decision's record keeps its facts, and how they are read back to decide it again. */
import type { DecisionRequest, Finding, Review } from '#contract';
import { isSameFinding, type Facts } from './facts.js';

/** Each is left out unless it was true. The other facts show in the rest of the record. */
export interface RecordedFacts {
  readonly frozen?: true;
  readonly unattended_key?: true;
  readonly paired?: true;
}

export interface RecordOfFacts {
  /** With `env_type` and `unattended` as they counted, which may be the key's. */
  readonly request: DecisionRequest;
  readonly facts: RecordedFacts;
  readonly findings: readonly Finding[];
  readonly review?: Review;
}

export const recordFacts = ({ frozen, key, paired }: Facts): RecordedFacts => ({
  frozen: frozen || undefined,
  unattended_key: key?.unattended || undefined,
  paired: paired || undefined,
});

export function factsOf({ request, facts, findings, review }: RecordOfFacts): Facts {
  const open = findings.filter(({ cleared }) => !cleared);
  return {
    frozen: facts.frozen,
    key: { env_type: request.env_type, unattended: facts.unattended_key },
    paired: facts.paired,
    // A record cannot tell two findings that read alike apart, so a grant counts only if neither stayed open.
    grants: findings.flatMap((finding) => {
      const id = finding.cleared?.grant_id;
      return id === undefined || open.some((other) => isSameFinding(finding, other)) ? [] : { id, finding };
    }),
    rating: review && { review, findings: open },
  };
}
