/** Finds allowlist entries, and commands of allow rules, that let nothing through, by asking the engine about the command that each one spells. */
import type { Finding } from '#contract';
import { decide, prepareEntries, ruleId, type Policy } from '#engine';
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
  // Under a default of deny, it takes an allow rule for an ask rule to be reached.
  const overrides = policy.defaults.some(({ verdict }) => verdict === 'deny') ? ['deny'] : ['deny', 'ask'];
  const stopping = policy.spec.rules?.filter(({ verdict }) => overrides.includes(verdict)) ?? [];
  const rules = [...overridingLists, stopping].reduce((sum, { length }) => sum + length, 0);
  if (rules === 0) return { ineffective: [] };

  // Only the organisation's entries can clear what overrides a fleet's.
  const allowlist = layer.origin === 'org' ? [] : approvals.allowlist.filter(({ source }) => source === 'org');
  const judging = { ...policy, allowRules: [prepareEntries(allowlist)] };
  const unconditional = new Set(
    stopping.flatMap(({ id, source, when, from, until }) =>
      (when ?? from ?? until) === undefined ? `${source} ${ruleId(id)}` : [],
    ),
  );
  const allowing = (layer.written.rules ?? []).filter(({ verdict }) => verdict?.value === 'allow');
  const entries = [...lists.allowlist.in(layer.written), ...allowing.flatMap(({ match }) => match?.command ?? [])];
  const checked = Math.floor(maxComparisons / (comparisonsToRead + rules + allowlist.length));
  const ineffective: IneffectiveEntry[] = [];
  for (const entry of entries.slice(0, checked)) {
    const named = /^rule:\s*(.*)/i.exec(entry.value.trim())?.[1]?.toLowerCase();
    const why =
      named === undefined ? overridingRule(judging, layer, entry.value, unconditional) : emptyRule(layer, named);
    if (why) ineffective.push({ ...entry, why });
    yield;
  }
  return { ineffective, firstUnchecked: entries[checked] };
}

function overridingRule(
  policy: Policy,
  { origin }: CompiledLayer,
  entry: string,
  unconditional: ReadonlySet<string>,
): string | undefined {
  const overrides = ({ rule, verdict, source, cleared }: Finding) =>
    !cleared &&
    (unconditional.has(`${source} ${rule}`) ||
      (listsByRule.has(rule) && (verdict === 'deny' || (source === 'org' && origin !== 'org'))));
  const action = { kind: 'command', command: entry.replaceAll('*', anything) } as const;
  const found = decide(policy, { action }).findings.find(overrides);
  if (!found) return undefined;
  if (!listsByRule.has(found.rule))
    return `${found.rule} (${found.source}) ${found.verdict === 'deny' ? 'denies it' : 'asks about it, and only a person settles that'}`;
  const rule = `${quote(found.pattern ?? '')} in ${found.source === 'org' ? "the organisation's" : "the fleet's"} ${listsByRule.get(found.rule)?.key}`;
  return found.verdict === 'deny'
    ? `${rule} denies it`
    : `${rule} asks about it, and only the organisation's allowlist can clear that`;
}

function emptyRule({ origin, written }: CompiledLayer, id: string): string | undefined {
  const list = listsByRule.get(id);
  if (origin === 'org' || !list || list.in(written).length > 0) return undefined;
  return `a fleet's entry clears only the fleet's own ${list.key}, which is empty`;
}
