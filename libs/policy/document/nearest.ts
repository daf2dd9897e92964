/** "Did you mean". */
import { distance } from 'fastest-levenshtein';

const bare = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, '');

/** 1 for a word that lets something through, -1 for one that stops it, else 0. */
function senseOf(word: string): number {
  if (/disallow|block|den(?:y|ied)|black|disable/.test(word)) return -1;
  return /allow|white|enable/.test(word) ? 1 : 0;
}

/** The candidate that a mistyped word most likely stands for, if any is close. Never its opposite. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const typed = bare(word.slice(0, 100));
  const ranked = candidates
    .filter((candidate) => senseOf(typed) * senseOf(bare(candidate)) >= 0)
    .map((candidate) => ({ candidate, edits: distance(typed, bare(candidate)) }))
    .sort((a, b) => a.edits - b.edits);
  const [best] = ranked;
  if (best && best.edits <= Math.max(2, typed.length / 3) && best.edits < typed.length) return best.candidate;
  if (typed.length < 4) return undefined;
  return ranked.find(({ candidate }) => bare(candidate).includes(typed) || typed.includes(bare(candidate)))?.candidate;
}
