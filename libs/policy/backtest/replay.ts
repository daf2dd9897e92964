/** Judges a recorded decision again, under another policy. */
import type { Indeterminacy, Judgement } from '#contract';
import {
  efforts,
  decide,
  factsOf,
  hidden,
  within,
  type Facts,
  type GuardsSpec,
  type Policy,
  type RecordEnvelope,
  type RecordOfFacts,
} from '#engine';
import { contentHits } from './omitted-content.js';

/** What a replay needs of a decision's record. */
export interface PastDecision extends RecordOfFacts, Replayed {
  readonly envelope: RecordEnvelope;
  readonly policy_revision: number;
  readonly lossy: boolean;
}

/** How the policy of the time read a file's content and masked its path. */
export type PastGuards = Pick<GuardsSpec, 'scanning' | 'redaction'>;

export type Replayed = Pick<Judgement, 'verdict' | 'rule'>;

export const mayLackContent = ({ lossy, request }: PastDecision): boolean => lossy && request.action.kind === 'file';

/** The verdict, or why it cannot be known. `then` is needed where the decision `mayLackContent`. */
export function replay(
  policy: Policy,
  past: PastDecision,
  hasModel: boolean,
  then?: PastGuards,
): Replayed | Indeterminacy {
  if (!past.lossy) return judge(policy, past, hasModel);
  if (!then || !mayLackContent(past) || isMasked(past, then)) return 'masked';

  // A further finding never loosens a verdict, so if these two agree, so does everything between them.
  const { certain, possible } = contentHits(past.findings, then.scanning, policy.spec.guards.scanning);
  const least = judge(policy, past, hasModel, certain);
  if (typeof least === 'string' || possible.length === 0) return least;
  const most = judge(policy, past, hasModel, [...certain, ...possible]);
  return typeof most !== 'string' && most.verdict === least.verdict ? least : 'content';
}

function isMasked({ request }: PastDecision, { redaction }: PastGuards): boolean {
  const masks = [hidden, ...redaction.patterns.map(({ replacement }) => replacement)];
  return [...Object.values(request.action), ...Object.values(request.context ?? {})].some(
    (value) => typeof value === 'string' && masks.some((mask) => value.includes(mask)),
  );
}

function judge(
  policy: Policy,
  past: PastDecision,
  hasModel: boolean,
  contentHits?: Facts['contentHits'],
): Replayed | Indeterminacy {
  const outcome = within(efforts.long, () =>
    decide(policy, past.request, { ...factsOf(past, past.envelope), contentHits }),
  );
  if (!outcome) return 'too_long';
  return outcome.needsRating && hasModel ? 'model' : outcome;
}
