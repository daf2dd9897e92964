/** Runs one of the engine's checks on each entry of a list. */
import { plural, problemAt, quote, type Place, type Problem, type Written } from '../problem.js';
import { policyLimits } from './limits.js';

/** Why an entry is refused, if it is. */
export type Check = (entry: string) => string | undefined;

/** The engine's checks explain; some name the entry themselves. */
const refusal = (entry: Written<string>, why: string): Problem =>
  problemAt(entry, why.includes(`"${entry.value}"`) ? why : `${quote(entry.value)} in ${entry.path}: ${why}`);

export const tooMany = (surplus: Place, limit: number): Problem =>
  problemAt(surplus, `${surplus.path} is past the limit of ${plural(limit, 'rule')} of its kind; merge some`);

export function checkEach(
  entries: readonly Written<string>[],
  check: Check,
  limit = policyLimits.listEntries,
): Problem[] {
  const surplus = entries[limit];
  if (surplus) return [tooMany(surplus, limit)];
  return entries.flatMap((entry) => {
    const why = check(entry.value);
    return why === undefined ? [] : refusal(entry, why);
  });
}
