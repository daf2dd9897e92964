/** Reads what was mined through a window of days, and puts it in the order of the list. */
import type { Suggestion } from '#contract';
import { keyOf } from './entry.js';
import type { Example, Mined } from './evidence.js';
import { dayOf } from './prompt.js';

export interface Window {
  /** The first day that counts. */
  readonly since: number;
  readonly minCount: number;
}

export type Proposal = Omit<Suggestion, 'id'>;

export const windowOf = (now: number, days: number, minCount: number): Window => ({
  since: days > 0 ? dayOf(now) - days : -Infinity,
  minCount: Math.max(minCount, 1),
});

function proposalOf(mined: Mined, since: number): Proposal {
  const days = mined.days.filter(([day]) => day >= since);
  const total = (column: 1 | 2 | 3) => days.reduce((sum, tally) => sum + tally[column], 0);
  const texts = (examples: readonly Example[]) =>
    examples.filter(({ at }) => dayOf(at) >= since).map(({ text }) => text);
  return {
    pattern: mined.pattern,
    exact: mined.variedSince === null,
    fleet: mined.fleet,
    rules: [...mined.rules],
    count: total(1),
    approvers: mined.approverDays.filter((day) => day >= since).length,
    prompts_saved: total(2),
    examples: texts(mined.examples),
    also_allows: { count: total(3), examples: texts(mined.unapproved) },
    last_approved_at: new Date(mined.examples[0]?.at ?? 0).toISOString(),
  };
}

export const qualifies = (mined: Mined, { since, minCount }: Window): boolean =>
  (mined.variedSince ?? since) >= since && proposalOf(mined, since).count >= minCount;

const compare = (a: string, b: string) => (a < b ? -1 : Number(a > b));

/** A wildcard stands in for the exact entries under it. Dismiss or refute it, and they appear. */
export function rank<Item extends Mined>(mined: readonly Item[], window: Window): { of: Item; proposal: Proposal }[] {
  const qualified = mined.filter((each) => qualifies(each, window));
  const listed = new Set(qualified.map(keyOf));
  return qualified
    .filter(({ within, fleet }) => !within.some((pattern) => listed.has(keyOf({ pattern, fleet }))))
    .map((each) => ({ of: each, proposal: proposalOf(each, window.since) }))
    .sort(
      ({ proposal: a }, { proposal: b }) =>
        b.count - a.count || compare(a.pattern, b.pattern) || compare(a.fleet ?? '', b.fleet ?? ''),
    );
}
