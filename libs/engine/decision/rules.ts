/** The rules that come from the policy and the steps themselves, not from what a command does. */
import { rule, type Rule } from '../rule.js';

const denying = (base: Rule): Rule => ({ ...base, verdict: 'deny' });
const harmless = { destructive: false };

export const stepRules = {
  frozen: denying(rule('policy', 'frozen', 'The fleet is frozen.', harmless)),
  deny: denying(rule('policy', 'deny', 'The command matches an entry of `approvals.deny`.', harmless)),
  ask: rule('policy', 'ask', 'The command matches an entry of `approvals.ask`.', harmless),
  default: rule('policy', 'default', 'With `approvals.default: ask`, a program not known to be read-only.', harmless),
  failure: denying(rule('opaque', 'failure', 'The engine failed while judging the action.')),
} as const;

/** Nothing but a person's answer, each time, lets it through. */
export const alwaysAsks = ({ alwaysAsks: marked, category }: Rule): boolean =>
  marked === true || category === 'instructions';
