/** Chooses the entries that are worth a replay: the exact ones, and wildcards over them. */
import { mostApprovedFirst, type Counted } from './entry-counter.js';
import type { Entry } from './entry.js';
import { dayOf } from './prompt.js';
import { minVariants, wildcardsOf, type Wildcard } from './wildcards.js';

export interface Candidate extends Entry {
  /** For a wildcard: the last day from which on enough different values were approved. Null for an exact entry. */
  readonly variedSince: number | null;
  /** For an exact entry: the wildcards in its layer that cover it. */
  readonly within: readonly string[];
}

const maxCandidates = 1000;

function withCounts({ pattern, fleet, members }: Wildcard) {
  const latest = members.map(({ lastAt }) => lastAt).sort((a, b) => b - a);
  return {
    candidate: { pattern, fleet, variedSince: dayOf(latest[minVariants - 1] ?? 0), within: [] },
    count: members.reduce((sum, { count }) => sum + count, 0),
    recent: members.reduce((sum, { recent }) => sum + recent, 0),
    lastAt: latest[0] ?? 0,
  };
}

/** Fleets take turns at the places, so that a busy one cannot crowd out the rest. */
function roundRobin(candidates: readonly Candidate[]): Candidate[] {
  const taken = new Map<string | null, number>();
  const turns = candidates.map((candidate) => {
    const turn = taken.get(candidate.fleet) ?? 0;
    taken.set(candidate.fleet, turn + 1);
    return { candidate, turn };
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ candidate }) => candidate);
}

export function candidatesOf(entries: readonly Counted[]): Candidate[] {
  const wildcards = wildcardsOf(entries);
  const covering = new Map<Counted, string[]>();
  for (const { pattern, members } of wildcards) {
    for (const member of members) covering.set(member, [...(covering.get(member) ?? []), pattern]);
  }
  const exact = entries.map((entry) => {
    const { pattern, fleet, count, recent, lastAt } = entry;
    return {
      candidate: { pattern, fleet, variedSince: null, within: covering.get(entry) ?? [] },
      count,
      recent,
      lastAt,
    };
  });
  const ranked = [...wildcards.map(withCounts), ...exact].sort(mostApprovedFirst).map(({ candidate }) => candidate);
  return roundRobin(ranked).slice(0, maxCandidates);
}
