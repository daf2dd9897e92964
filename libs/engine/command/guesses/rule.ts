import { rule, type Category, type Rule } from '../../rule.js';

/** One id for every guess, so that one entry of a policy turns guessing off. */
export const guessRule = rule(
  'guess',
  'name',
  'The name of a subcommand, option, task or tool that no rule knows suggests harm. The finding has the category that the name suggests.',
  { outward: true, ruleset: 2 },
);

export const guessOf = (category: Category): Rule => ({ ...guessRule, category });

export const isGuess = ({ id }: Rule): boolean => id === guessRule.id;
