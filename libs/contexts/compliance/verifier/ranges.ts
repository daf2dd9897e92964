/** Sets of events, kept as runs of `seq`. */

export type Run = [first: number, last: number];

/** `seq` must be higher than any before it. */
export function addToRuns(runs: Run[], seq: number): void {
  const latest = runs.at(-1);
  if (latest?.[1] === seq - 1) latest[1] = seq;
  else runs.push([seq, seq]);
}

/** The lowest `seq` in `runs` that no range of `cover` holds. */
export function firstUncovered(runs: readonly Run[], cover: readonly Readonly<Run>[]): number | undefined {
  const ranges = cover.toSorted(([a], [b]) => a - b).values();
  let range = ranges.next().value;
  for (const [first, last] of runs) {
    for (let seq = first; seq <= last; seq = range[1] + 1) {
      while (range && range[1] < seq) range = ranges.next().value;
      if (!range || range[0] > seq) return seq;
    }
  }
  return undefined;
}
