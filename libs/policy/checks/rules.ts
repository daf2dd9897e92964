/** Errors and warnings about the entries of `rules`. */
import {
  checkAllowlistEntry,
  checkCategory,
  checkCommandPattern,
  checkCondition,
  checkFinding,
  checkPathGlob,
  checkTargetGlob,
  checkToolGlob,
  compileCondition,
  matchKeys,
  readBlocklistRule,
  type MatchKey,
  type PolicySpec,
  type RuleSpec,
} from '#engine';
import { placeIn } from '../document/position.js';
import type { WrittenRule } from '../document/rule-shape.js';
import type { WrittenPolicy } from '../document/schema.js';
import { problemAt, quote, type Problem } from '../problem.js';
import { checkApproval, doubtfulApproval } from './approval.js';
import { checkEach, tooMany } from './entries.js';
import { policyLimits } from './limits.js';

function checkCommand(pattern: string, verdict: RuleSpec['verdict']): string | undefined {
  if (/^rule:/i.test(pattern)) return 'a built-in rule is named under match.finding, without "rule:"';
  return verdict === 'allow' ? checkAllowlistEntry(pattern) : checkCommandPattern(pattern);
}

function checkHost(value: string): string | undefined {
  if (value === '*') return 'to cover every host, set defaults.url';
  if (/^(?:\w+:\/\/)?[\w.*-]*[a-z](?::\d+)?\/[^*]/i.test(value))
    return 'a rule covers a whole host, whatever the path; write the host alone';
  const read = readBlocklistRule(value);
  return 'error' in read ? read.error : undefined;
}

const valueChecks: Record<MatchKey, (value: string, verdict: RuleSpec['verdict']) => string | undefined> = {
  command: checkCommand,
  finding: checkFinding,
  category: checkCategory,
  path: checkPathGlob,
  operation: () => undefined,
  host: checkHost,
  tool: checkToolGlob,
  target: checkTargetGlob,
};

export function checkRules({ rules = [] }: WrittenPolicy): Problem[] {
  const values = rules.flatMap(({ match }) => matchKeys.flatMap((key) => match?.[key] ?? []));
  const conditions = rules.flatMap(({ when }) => when ?? []);
  const limited = [
    [rules.map(({ at }) => at), policyLimits.listEntries],
    [values, policyLimits.matchValues],
    [conditions, policyLimits.conditions],
  ] as const;
  const surplus = limited.flatMap(([places, limit]) => places.slice(limit, limit + 1).map((at) => tooMany(at, limit)));
  return surplus.length > 0
    ? surplus
    : [...repeatedIds(rules), ...rules.flatMap(checkRule), ...rules.flatMap(checkApproval)];
}

function repeatedIds(rules: readonly WrittenRule[]): Problem[] {
  const ids = rules.flatMap(({ id }) => id ?? []);
  const firsts = new Map(ids.toReversed().map((id) => [id.value.toLowerCase(), id]));
  return ids.flatMap((id) => {
    const first = firsts.get(id.value.toLowerCase()) ?? id;
    return first === id ? [] : problemAt(id, `the id ${quote(id.value)} is taken on line ${first.line}; rename one`);
  });
}

function checkRule({ match, when, verdict, from, until }: WrittenRule): Problem[] {
  const problems = matchKeys.flatMap((key) =>
    checkEach(match?.[key] ?? [], (value) => valueChecks[key](value, verdict?.value ?? 'deny')),
  );
  const wrong = when && checkCondition(when.value);
  if (wrong) {
    const place = placeIn(when, wrong.offset);
    problems.push(problemAt(place, `${when.path}, column ${place.column}: ${wrong.message}`));
  }
  if (from && until && Date.parse(from.value) >= Date.parse(until.value))
    problems.push(problemAt(until, `${until.path} is not after "from", so the rule would never apply; correct one`));
  return problems;
}

/** `spec` is the policy that the rules are part of. They have passed `checkRules`. */
export const doubtfulRules = ({ rules = [] }: WrittenPolicy, spec: PolicySpec, now?: number): Problem[] =>
  rules.flatMap((rule) =>
    [
      ended(rule, now),
      failsOnCommands(rule),
      doubtfulApproval(rule),
      rule.verdict?.value === 'allow' && allowsAmiss(rule, spec),
    ].flatMap((why) => (why ? problemAt(rule.at, `the rule ${quote(rule.id?.value ?? '')} ${why}`) : [])),
  );

const ended = ({ until }: WrittenRule, now = -Infinity): string | undefined =>
  until && Date.parse(until.value) <= now ? `ended at ${until.value}, and has no effect; remove it` : undefined;

function failsOnCommands({ match, when }: WrittenRule): string | undefined {
  if (!when || match?.tool) return undefined;
  const { reads } = compileCondition(when.value);
  if (!reads.has('arguments') || reads.has('kind') || /\bhas\(|\bin\b/.test(when.value)) return undefined;
  return 'reads "arguments", which only a tool call has, so its condition fails on any other action; add match.tool';
}

function allowsAmiss({ match, when, mode }: WrittenRule, { defaults = [], guards }: PolicySpec): string | undefined {
  if (mode?.value === 'monitor') return 'has no effect while it is monitored; a backtest shows what it would allow';
  const keys = matchKeys.filter((key) => match?.[key]).join();
  if (keys === '' && !when) return 'clears every finding that can be cleared; give it a match or a condition';
  const kind = keys === 'host' ? 'url' : keys === 'tool' && guards.tools.ask.length === 0 ? 'tool' : undefined;
  if (!kind || defaults.some((each) => each.kind === kind)) return undefined;
  return `has no effect unless defaults.${kind} is ask or deny; set that to allow only what is listed`;
}
