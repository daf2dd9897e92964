/** Finds the entries that differ only in the number of a replica, and the wildcard for each such family. */
import { anyDigit, isSafe } from '../safety/safety.js';
import type { Counted } from './entry-counter.js';
import { keyOf, type Entry } from './entry.js';

export interface Wildcard extends Entry {
  readonly members: readonly Counted[];
}

export const minVariants = 3;
const manyVariants = 8;

const CLOSING_NUMBER = /\d+(?=(?:\.service)?(?: |$))/g;

/** A few values that each recur are a fixed set, which exact entries cover. Values seen once foretell new ones. */
const varied = (members: readonly Counted[]): boolean =>
  members.length >= manyVariants || members.filter(({ count }) => count === 1).length >= minVariants;

const widenings = (pattern: string): string[] =>
  [...pattern.matchAll(CLOSING_NUMBER)].map(
    ({ index, 0: { length } }) => pattern.slice(0, index) + anyDigit.repeat(length) + pattern.slice(index + length),
  );

export function wildcardsOf(entries: readonly Counted[]): Wildcard[] {
  const families = new Map<string, Entry & { members: Counted[] }>();
  for (const entry of entries) {
    for (const pattern of widenings(entry.pattern)) {
      const key = keyOf({ pattern, fleet: entry.fleet });
      const family = families.get(key) ?? { pattern, fleet: entry.fleet, members: [] };
      family.members.push(entry);
      families.set(key, family);
    }
  }
  return [...families.values()].filter(({ pattern, members }) => varied(members) && isSafe(pattern));
}
