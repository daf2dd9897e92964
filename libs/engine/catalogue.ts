/** Every rule that the engine can report. */
import type { CatalogueRule } from '#contract';
import { defaultRules, stepRules } from './decision/rules.js';
import { guessRule } from './command/guesses/rule.js';
import { commandRules } from './command/rules.js';
import { guardRules } from './guards/index.js';
import type { Rule } from './rule.js';

export const allRules: readonly Rule[] = [
  ...Object.values(commandRules),
  guessRule,
  ...guardRules,
  ...Object.values(stepRules),
  ...Object.values(defaultRules),
].sort((one, other) => (one.id < other.id ? -1 : 1));

export const catalogue: CatalogueRule[] = allRules.map(({ id, category, verdict, destructive, summary }) => {
  return { id, category, verdict, destructive, summary };
});
