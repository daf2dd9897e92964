/** Every rule that the engine can report. */
import type { CatalogueRule } from '#contract';
import { chainRules } from './chain/rules.js';
import { dialectRules } from './command/tools/dialects.js';
import { platformRules } from './command/tools/platforms.js';
import { unixRules } from './command/tools/unix/index.js';
import { guardRules } from './guards/index.js';
import type { Rule } from './rule.js';

export const allRules: readonly Rule[] = [
  ...new Set([...unixRules, ...platformRules, ...dialectRules, ...guardRules, ...Object.values(chainRules)]),
].sort((one, other) => (one.id < other.id ? -1 : 1));

export const catalogue: CatalogueRule[] = allRules.map(({ id, category, verdict, destructive, summary }) => {
  return { id, category, verdict, destructive, summary };
});
