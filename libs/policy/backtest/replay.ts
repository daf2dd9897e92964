/** Judges a recorded decision again, under another policy. */
import type { Indeterminacy, Judgement } from '#contract';
import { efforts, showsMasking, type Facts, type GuardsSpec, type Policy } from '#engine';
import { decideAgain, mayLackContent, type PastDecision } from './decide-again.js';
import { contentHits } from './omitted-content.js';

/** How the policy of the time read a file's content and masked its path. */
export type PastGuards = Pick<GuardsSpec, 'scanning' | 'redaction'>;

export type Replayed = Pick<Judgement, 'verdict' | 'rule'>;

/** The verdict, or why it cannot be known. `then` is needed where the decision `mayLackContent`. */
export function replay(
  policy: Policy,
  past: PastDecision,
  hasModel: boolean,
  then?: PastGuards,
): Replayed | Indeterminacy {
  if (!past.lossy) return judge(policy, past, hasModel);
  if (!then || !mayLackContent(past) || showsMasking(past.request, then.redaction)) return 'masked';

  // A further finding never loosens a verdict, so if these two agree, so does everything between them.
  const { certain, possible } = contentHits(past.findings, then.scanning, policy.spec.guards.scanning);
  const least = judge(policy, past, hasModel, certain);
  if (typeof least === 'string' || possible.length === 0) return least;
  const most = judge(policy, past, hasModel, [...certain, ...possible]);
  return typeof most !== 'string' && most.verdict === least.verdict ? least : 'content';
}

function judge(
  policy: Policy,
  past: PastDecision,
  hasModel: boolean,
  contentHits?: Facts['contentHits'],
): Replayed | Indeterminacy {
  const outcome = decideAgain(policy, past, efforts.long, { contentHits });
  if (!outcome) return 'too_long';
  return outcome.needsRating && hasModel ? 'model' : outcome;
}
