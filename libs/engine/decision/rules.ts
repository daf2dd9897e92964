/** The rules that come from the policy and the steps themselves, not from what a command does. */
import type { DefaultKind } from '../policy-spec.js';
import { rule, type Rule } from '../rule.js';

export const denying = (base: Rule): Rule => ({ ...base, verdict: 'deny' });
const harmless = { destructive: false };

export const stepRules = {
  frozen: denying(rule('policy', 'frozen', 'The fleet is frozen.', harmless)),
  deny: denying(rule('policy', 'deny', 'The command matches an entry of `approvals.deny`.', harmless)),
  ask: rule('policy', 'ask', 'The command matches an entry of `approvals.ask`.', harmless),
  failure: denying(rule('opaque', 'failure', 'The engine failed while judging the action.')),
} as const;

/** Each denies instead, where its default is `deny`. */
export const defaultRules: Record<DefaultKind, Rule> = {
  command: rule('policy', 'default', 'Under `defaults.command`, a program not known to be read-only.', harmless),
  file_read: rule('policy', 'default-file-read', 'Under `defaults.file_read`, reading a file.', harmless),
  file_write: rule('policy', 'default-file-write', 'Under `defaults.file_write`, changing a file.', harmless),
  url: rule('policy', 'default-url', 'Under `defaults.url`, reaching a host.', harmless),
  tool: rule('policy', 'default-tool', 'Under `defaults.tool`, calling a tool.', harmless),
};

export const isDefault = ({ id }: Pick<Rule, 'id'>): boolean => id.startsWith(defaultRules.command.id);

/** Nothing but a person's answer, each time, lets it through. */
export const alwaysAsks = ({ alwaysAsks: marked, category }: Rule): boolean =>
  marked === true || category === 'instructions';
