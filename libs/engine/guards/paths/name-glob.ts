/** Matches `*`, `?`, `[a-z]` and `{a,b}` without a backtracking regular expression. */
import { spend } from '../../effort.js';

/** Units of effort. */
const cost = { step: 0.15, alternative: 4 };

/** Whether `items` fit `pattern`, where a star stands for any run of items. At worst it takes their product in steps. */
export function fitsPattern<P>(
  pattern: readonly P[],
  items: ArrayLike<string>,
  star: P,
  fits: (part: P, item: string, position: number) => boolean,
): boolean {
  let [at, item, starAt, starItem] = [0, 0, -1, 0];
  while (item < items.length) {
    spend(cost.step);
    const part = pattern[at];
    if (part === star) {
      starAt = at++;
      starItem = item;
    } else if (part !== undefined && fits(part, items[item] ?? '', at)) {
      at++;
      item++;
    } else if (starAt >= 0) {
      at = starAt + 1;
      item = ++starItem;
    } else {
      return false;
    }
  }
  return pattern.slice(at).every((part) => part === star);
}

export const hasWildcard = (text: string): boolean => /[*?[]/.test(text);

const tokensOf = (glob: string): string[] => glob.match(/\[[!^]?[^[\]]{1,64}\]|[^]/g) ?? [];

function fitsCharacter(token: string, character: string): boolean {
  if (token.length === 1) return token === '?' || token === character;
  spend(cost.step * token.length);
  const negated = token[1] === '!' || token[1] === '^';
  const members = token.slice(negated ? 2 : 1, -1).match(/.-.|./gs) ?? [];
  return negated !== members.some((member) => member.charAt(0) <= character && character <= member.slice(-1));
}

export function wildcard(glob: string): (text: string) => boolean {
  if (!hasWildcard(glob)) return (text) => text === glob;
  const tokens = tokensOf(glob);
  // A name such as `[id].tsx` also stands for itself.
  return (text) => text === glob || fitsPattern(tokens, text, '*', fitsCharacter);
}

/** Whether some name could fit both globs, judged by what stands before their first wildcard and after their last. */
export function mayOverlap(a: string, b: string): boolean {
  const [partsOfA, partsOfB] = [a.split(/[*?[\]]/), b.split(/[*?[\]]/)];
  const [headA = '', headB = '', tailA = '', tailB = ''] = [partsOfA[0], partsOfB[0], partsOfA.at(-1), partsOfB.at(-1)];
  return (headA.startsWith(headB) || headB.startsWith(headA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA));
}

export const maxAlternatives = 256;

/** Stops once there are more than `maxAlternatives`. */
export function expandBraces(glob: string): string[] {
  const done: string[] = [];
  const pending = [glob];
  for (let next = pending.pop(); next !== undefined && done.length <= maxAlternatives; next = pending.pop()) {
    spend(cost.alternative);
    const group = /\{([^{}]*,[^{}]*)\}/.exec(next);
    if (!group?.[1]) {
      done.push(next);
      continue;
    }
    const [before, after] = [next.slice(0, group.index), next.slice(group.index + group[0].length)];
    for (const choice of group[1].split(',')) pending.push(before + choice + after);
  }
  return done;
}

/** Braces multiply, so a glob with more alternatives than its length could spell is compiled at each use, not kept. */
export function compileAlternatives<T>(glob: string, compile: (alternatives: string[]) => T): () => T {
  const alternatives = expandBraces(glob);
  if (alternatives.length > Math.max(8, glob.length / 3)) return () => compile(expandBraces(glob));
  const compiled = compile(alternatives);
  return () => compiled;
}
