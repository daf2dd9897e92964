/** Finds allowlist entries that let nothing through, by asking the engine about the command that each one spells. */
import type { Finding } from '#contract';
import { evaluate, type Policy } from '#engine';
import type { CompiledLayer } from '../layer.js';
import { listsByRule, lists } from '../layering/keys.js';
import { quote, type Written } from '../problem.js';

export interface IdleEntry extends Written<string> {
  /** Completes "it has no effect: …". */
  readonly why: string;
}

/** Stands for whatever a `*` matches. Only another `*` matches it. */
const anything = 'zq0any0text0qz';

/** `policy` is the one that the layer is part of. Yields after each entry. */
export function* idleEntries(policy: Policy, layer: CompiledLayer): Generator<void, IdleEntry[]> {
  const { approvals, guards } = policy.spec;
  const rivals = [approvals.deny, approvals.ask, guards.paths.deny, guards.paths.ask, guards.tools.ask];
  if (rivals.every((rules) => rules.length === 0)) return [];

  // Each evaluation scans the allowlist, and only the organisation's can clear what overrides a fleet's entry.
  const allowlist = layer.origin === 'org' ? [] : policy.allowlist.filter(({ source }) => source === 'org');
  const judging = { ...policy, allowlist };
  const idle: IdleEntry[] = [];
  for (const entry of lists.allowlist.in(layer.written)) {
    const ruleId = /^rule:\s*(.*)/i.exec(entry.value.trim())?.[1]?.toLowerCase();
    const why = ruleId === undefined ? overridingRule(judging, layer, entry.value) : emptyRule(layer, ruleId);
    if (why) idle.push({ ...entry, why });
    yield;
  }
  return idle;
}

function overridingRule(policy: Policy, { origin }: CompiledLayer, entry: string): string | undefined {
  const overrides = ({ rule, verdict, source, cleared }: Finding) =>
    listsByRule.has(rule) && !cleared && (verdict === 'deny' || (source === 'org' && origin !== 'org'));
  const action = { kind: 'command', command: entry.replaceAll('*', anything) } as const;
  const found = evaluate(policy, { action }).findings.find(overrides);
  if (!found) return undefined;
  const rule = `${quote(found.pattern ?? '')} in ${found.source === 'org' ? "the organisation's" : "the fleet's"} ${listsByRule.get(found.rule)?.key}`;
  return found.verdict === 'deny'
    ? `${rule} denies it`
    : `${rule} asks about it, and only the organisation's allowlist can clear that`;
}

function emptyRule({ origin, written }: CompiledLayer, ruleId: string): string | undefined {
  const list = listsByRule.get(ruleId);
  if (origin === 'org' || !list || list.in(written).length > 0) return undefined;
  return `a fleet's entry clears only the fleet's own ${list.key}, which is empty`;
}
