/** Globs over the name of a file or a tool, which may also hold braces: `*.{pem,key}`. */
import { spend } from '../../effort.js';
import { compileGlob, dialects, type Matcher } from '../../glob.js';

/** Units of effort. */
const costOfAlternative = 4;

export const hasWildcard = (text: string): boolean => /[*?[]/.test(text);

export function nameMatcher(glob: string): Matcher {
  if (!hasWildcard(glob)) return (name) => name === glob;
  const matches = compileGlob(glob, false, dialects.name);
  // A name such as `[id].tsx` also stands for itself.
  return (name) => name === glob || matches(name);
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
    spend(costOfAlternative);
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
