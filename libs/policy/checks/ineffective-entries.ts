/** Finds allowlist entries that let nothing through, by asking the engine about the command that each one spells. */
import type { Finding } from '#contract';
import { decide, type Policy } from '#engine';
import type { CompiledLayer } from '../layer.js';
import { listsByRule, lists } from '../layering/keys.js';
import { quote, type Written } from '../problem.js';

export interface IneffectiveEntry extends Written<string> {
  /** Completes "it has no effect: …". */
  readonly why: string;
}

/** Stands for whatever a `*` matches. Only another `*` matches it. */
const anything = 'zq0any0text0qz';

/** Each entry is tried against every rule, and the check is only advice, so it ends after about a second's work. */
const maxComparisons = 3_000_000;
/** What evaluating an entry costs with no rules at all. */
const comparisonsToRead = 250;

interface CheckedEntries {
  readonly ineffective: IneffectiveEntry[];
  readonly firstUnchecked?: Written<string>;
}

/** `policy` is the one that the layer is part of. Yields after each entry. */
export function* ineffectiveEntries(policy: Policy, layer: CompiledLayer): Generator<void, CheckedEntries> {
  const { approvals, guards } = policy.spec;
  const overridingLists = [approvals.deny, approvals.ask, guards.paths.deny, guards.paths.ask, guards.tools.ask];
  const rules = overridingLists.reduce((sum, { length }) => sum + length, 0);
  if (rules === 0) return { ineffective: [] };

  // Each evaluation scans the allowlist, and only the organisation's can clear what overrides a fleet's entry.
  const allowlist = layer.origin === 'org' ? [] : policy.allowlist.filter(({ source }) => source === 'org');
  const judging = { ...policy, allowlist };
  const entries = lists.allowlist.in(layer.written);
  const checked = Math.floor(maxComparisons / (comparisonsToRead + rules + allowlist.length));
  const ineffective: IneffectiveEntry[] = [];
  for (const entry of entries.slice(0, checked)) {
    const ruleId = /^rule:\s*(.*)/i.exec(entry.value.trim())?.[1]?.toLowerCase();
    const why = ruleId === undefined ? overridingRule(judging, layer, entry.value) : emptyRule(layer, ruleId);
    if (why) ineffective.push({ ...entry, why });
    yield;
  }
  return { ineffective, firstUnchecked: entries[checked] };
}

function overridingRule(policy: Policy, { origin }: CompiledLayer, entry: string): string | undefined {
  const overrides = ({ rule, verdict, source, cleared }: Finding) =>
    listsByRule.has(rule) && !cleared && (verdict === 'deny' || (source === 'org' && origin !== 'org'));
  const action = { kind: 'command', command: entry.replaceAll('*', anything) } as const;
  const found = decide(policy, { action }).findings.find(overrides);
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
