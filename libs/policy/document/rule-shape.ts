/** One entry of `rules`. */
import type { ApprovalTerms } from '#contract';
import { conditionCalls, matchKeys, variableNames, type MatchSpec, type RuleSpec } from '#engine';
import {
  choice,
  duration,
  expression,
  flag,
  formatted,
  identifier,
  shortText,
  text,
  time,
  wholeNumber,
} from './scalars.js';
import { described, oneOrMore, section, type ValueOf } from './shape.js';

const MAX_MESSAGE_LENGTH = 500;
const MAX_APPROVERS = 10;
const LONGEST_GRANT = 3650 * 86_400;

const texts = oneOrMore(text);

export const verdict = choice(['allow', 'ask', 'deny']);
export const operation = choice(['read', 'write', 'delete']);
export const idShape = formatted(/^[A-Za-z0-9][\w.-]{0,63}$/, 'an id of letters, digits, dots and dashes');

const match = section({
  command: described('Globs of commands: wide for deny and ask, narrow for allow.', texts),
  finding: described('Built-in rules, by id or by family, such as git.*.', texts),
  category: described('Categories of built-in rules, such as credentials.', texts),
  path: described('Globs of files, for file tools and commands alike.', texts),
  operation: described('What is done to a file.', oneOrMore(operation)),
  host: described('Domains with their subdomains, *. wildcards, addresses and CIDR ranges.', texts),
  tool: described('Globs of MCP tools, as SERVER/TOOL.', texts),
  target: described('Globs of where a command runs: the host of ssh, a container or a pod.', texts),
});

const approval = section({
  by: described('The groups whose members may answer. Default: any approver.', oneOrMore(identifier)),
  count: described('How many different people must approve. Default 1.', wholeNumber(1, MAX_APPROVERS)),
  choices: described(
    'The choices that may be given. Once and deny always may.',
    oneOrMore(choice(['once', 'session', 'always', 'deny'])),
  ),
  max_grant: described('The longest that a grant lasts, such as 8h.', duration(LONGEST_GRANT)),
  host_ask: described("Whether the agent's host may ask its own user instead. Default: approvals.host_ask.", flag),
});

/** An editor completes a condition from these definitions. A map's keys are the author's own, so it offers none. */
const condition = {
  ...expression,
  schema: {
    ...expression.schema,
    definitions: {
      variable: { enum: variableNames },
      map: { enum: ['agent.labels', 'arguments'] },
      function: { enum: conditionCalls.functions },
      method: { enum: conditionCalls.methods },
    },
  },
};

export const ruleShape = section(
  {
    id: described('Its name, unique in the policy. A decision shows it as rule.ID.', idShape),
    match: described('What it applies to. All the keys must match; with none, it applies to everything.', match),
    when: described('A CEL condition, such as agent.labels.tier == "intern" && !read_only.', condition),
    verdict: described('Deny beats ask, and ask beats allow, whatever their order.', verdict),
    message: described('Shown to the agent and to approvers.', shortText(MAX_MESSAGE_LENGTH)),
    mode: described(
      'With monitor it changes no verdict, and records what it would have done.',
      choice(['enforce', 'monitor']),
    ),
    from: described('When it starts to apply.', time),
    until: described('When it no longer applies.', time),
    approval: described('For an ask: who may answer it, how many must, and how.', approval),
  },
  ['id', 'verdict'],
);

export type WrittenRule = ValueOf<typeof ruleShape>;

const matchOf = ({ match }: WrittenRule): MatchSpec =>
  Object.fromEntries(matchKeys.flatMap((key) => (match?.[key] ? [[key, match[key].map(({ value }) => value)]] : [])));

/** Lists are sorted, because a grant is bound to these terms and their order means nothing. */
export const termsOf = ({ approval }: WrittenRule): ApprovalTerms | undefined =>
  approval && {
    by: approval.by?.map(({ value }) => value).sort(),
    count: approval.count?.value ?? 1,
    choices: approval.choices?.map(({ value }) => value).sort(),
    max_grant: approval.max_grant?.value,
    host_ask: approval.host_ask?.value,
  };

/** Only a document that has been refused has a rule without an id or a verdict. */
export const specOf = (rule: WrittenRule, source: string): RuleSpec => ({
  id: rule.id?.value ?? '',
  source,
  verdict: rule.verdict?.value ?? 'deny',
  match: matchOf(rule),
  when: rule.when?.value,
  message: rule.message?.value,
  monitored: rule.mode?.value === 'monitor' || undefined,
  approval: termsOf(rule),
  from: rule.from && Date.parse(rule.from.value),
  until: rule.until && Date.parse(rule.until.value),
});
