/** Turns a policy's rules and its lists into rules of one kind. */
import type { PolicySpec, Sourced } from '../policy-spec.js';
import { AllowRule, allowlistEntry } from './allow-rule.js';
import { StopRule } from './stop-rule.js';
import { commandListWording, pathListWording, ruleWording, toolListWording } from './wordings.js';

export function* stopRulesOf({ rules = [], approvals, guards }: PolicySpec): Generator<StopRule> {
  for (const rule of rules) if (rule.verdict !== 'allow') yield new StopRule(rule, ruleWording(rule, rule.verdict));
  const lists = [
    ['tool', guards.tools, toolListWording],
    ['path', guards.paths, pathListWording],
    ['command', approvals, commandListWording],
  ] as const;
  for (const [key, list, wording] of lists)
    for (const verdict of ['deny', 'ask'] as const)
      for (const entry of list[verdict])
        yield new StopRule({ verdict, match: { [key]: [entry.value] } }, wording(entry, verdict));
}

export function ruleOfEntry({ value: entry, source }: Sourced<string>): AllowRule {
  const { ruleId } = allowlistEntry(entry);
  const match = ruleId === undefined ? { command: [entry] } : { finding: [ruleId] };
  return new AllowRule({ verdict: 'allow', match, source, entry });
}

/** A monitored allow rule changes no verdict, so it is left out. */
export function* allowRulesOf({ rules = [], approvals }: PolicySpec): Generator<AllowRule> {
  for (const rule of rules) if (rule.verdict === 'allow' && !rule.monitored) yield new AllowRule(rule);
  for (const entry of approvals.allowlist) yield ruleOfEntry(entry);
}
