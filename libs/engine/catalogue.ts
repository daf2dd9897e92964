/** Every rule that the engine can report. */
import type { CatalogueRule } from '#contract';
import { stepRules } from './decision/rules.js';
import { dialectRules } from './command/programs/dialects.js';
import { platformRules } from './command/programs/platforms.js';
import { unixRules } from './command/programs/unix/index.js';
import { guardRules } from './guards/index.js';
import type { Rule } from './rule.js';

export const allRules: readonly Rule[] = [
  ...new Set([...unixRules, ...platformRules, ...dialectRules, ...guardRules, ...Object.values(stepRules)]),
].sort((one, other) => (one.id < other.id ? -1 : 1));

export const catalogue: CatalogueRule[] = allRules.map(({ id, category, verdict, destructive, summary }) => {
  return { id, category, verdict, destructive, summary };
});
