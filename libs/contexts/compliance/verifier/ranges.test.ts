/** Runs of `seq` behave as the sets that they stand for. */
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { addToRuns, firstUncovered, type Run } from './ranges.js';

it('finds the lowest member that no range covers', () => {
  const range = fc.tuple(fc.nat(30), fc.nat(12)).map(([first, more]): Run => [first, first + more]);
  const agrees = fc.property(fc.uniqueArray(fc.nat(30)), fc.array(range), (members, cover) => {
    const runs: Run[] = [];
    for (const seq of members.sort((a, b) => a - b)) addToRuns(runs, seq);
    expect(firstUncovered(runs, cover)).toBe(
      members.find((seq) => !cover.some(([first, last]) => first <= seq && seq <= last)),
    );
  });
  fc.assert(agrees, { seed: 7, numRuns: 1000 });
});
