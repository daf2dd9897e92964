/** The rule that each of a policy's lists becomes, and when that rule would not give the same verdicts. */
import type { Verdict } from '#contract';
import { clearsBuiltin, type MatchSpec, type PolicySpec } from '#engine';
import type { CompiledLayer } from '../layer.js';
import { defaultSettings, delegationCovers, lists, listsByRule, rulesKey, type RuleList } from '../layering/keys.js';
import { quote } from '../problem.js';

export interface ListConversion {
  readonly list: RuleList;
  readonly id: string;
  readonly key: 'command' | 'path' | 'tool';
  readonly verdict: Verdict;
}

export const listConversions: readonly ListConversion[] = [
  { list: lists.deny, id: 'denied-commands', key: 'command', verdict: 'deny' },
  { list: lists.deniedPaths, id: 'denied-paths', key: 'path', verdict: 'deny' },
  { list: lists.deniedTools, id: 'denied-tools', key: 'tool', verdict: 'deny' },
  { list: lists.ask, id: 'asked-commands', key: 'command', verdict: 'ask' },
  { list: lists.askedPaths, id: 'asked-paths', key: 'path', verdict: 'ask' },
  { list: lists.askedTools, id: 'asked-tools', key: 'tool', verdict: 'ask' },
  { list: lists.allowlist, id: 'allowed-commands', key: 'command', verdict: 'allow' },
];

/** The id in an allowlist's `rule:ID`. */
export const findingIn = (entry: string): string | undefined =>
  /^\s*rule:\s*(.*?)\s*$/is.exec(entry)?.[1]?.toLowerCase();

export interface Layers {
  readonly layer: CompiledLayer;
  /** Under a fleet's layer, if it is known. */
  readonly org?: CompiledLayer;
  /** What the two put in force. */
  readonly spec: PolicySpec;
}

/** Why the rule might give another verdict than the list, if it might. */
export function differenceOf(conversion: ListConversion, layers: Layers): string | undefined {
  const { verdict } = conversion;
  const { layer, org, spec } = layers;
  const isFleet = layer.origin !== 'org';
  if (verdict === 'deny' || (verdict === 'allow' && !isFleet)) return undefined;
  if (isFleet && !org) return "what a rule would mean depends on the organisation's policy; name it with --org";
  if (org && verdict === 'allow') return fleetAllowlistDifference(layer, org);
  const clearer = clearerOf(conversion, spec);
  return clearer && `${clearer} may clear its entries, and would not clear an ask rule`;
}

/** A fleet's settings never clear an ask list of the organisation's, and smart mode clears none. */
function clearerOf(conversion: ListConversion, { approvals, rules = [] }: PolicySpec): string | undefined {
  if (approvals.mode.value === 'off') return 'approvals.mode: off';
  if (approvals.allowYolo.value) return 'approvals.allow_yolo';
  if (approvals.unattendedMode.value === 'approve') return 'approvals.unattended_mode: approve';
  const entry = approvals.allowlist.find(({ value }) => {
    const finding = findingIn(value);
    return mayClear(finding === undefined ? { command: [value] } : { finding: [finding] }, conversion);
  });
  if (entry) return `the allowlist entry ${quote(entry.value)}`;
  const rule = rules.find(({ verdict, match }) => verdict === 'allow' && mayClear(match, conversion));
  return rule && `the allow rule ${quote(rule.id)}`;
}

/** By the keys alone: an ask pattern matches so widely that no glob is sure to stay clear of it. */
function mayClear(match: MatchSpec, { list, key }: ListConversion): boolean {
  if (match.finding) return match.finding.some((id) => listsByRule.get(id.trim().toLowerCase()) === list);
  if (match.category) return false;
  const names = { command: false, path: !!(match.path ?? match.operation), tool: !!match.tool };
  if (names[key]) return true;
  return match.command ? key !== 'tool' : !names.path && !names.tool && !match.host;
}

/** The two agree only as exceptions to a default for commands that is the fleet's alone. */
function fleetAllowlistDifference({ written }: CompiledLayer, org: CompiledLayer): string | undefined {
  if (org.written.delegate?.some(({ value }) => delegationCovers(value, rulesKey)))
    return 'the organisation delegates rules, so an allow rule would clear more than the allowlist does';
  const clearing = lists.allowlist.in(written).find(({ value }) => findingIn(value) ?? clearsBuiltin(value));
  if (clearing) return `${quote(clearing.value)} clears a finding that a fleet's allow rule cannot`;
  if (lists.ask.in(written).length > 0) return "it may clear approvals.ask, and a fleet's allow rule would not";
  const [base, own] = [org.written, written].map((policy) => defaultSettings.command.in(policy)?.value ?? 'allow');
  if (base === 'allow' && own !== 'allow') return undefined;
  return "a fleet's allow rule makes exceptions only to a defaults.command that the fleet has set and the organisation has not";
}
