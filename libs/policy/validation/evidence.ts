/** Shows that each source of deny rules is in force, by making an action from one of its rules and judging it. */
import type { Action, Finding, SourceEvidence } from '#contract';
import { decide, type BlocklistSpec, type Policy, type RuleSpec } from '#engine';
import type { CompiledLayer } from '../layer.js';
import { lists, listsByRule, rulesKey, settings, type RuleList } from '../layering/keys.js';
import { toolAction } from './tests.js';

/** How many of a source's rules are tried, in case others decide first. */
const ATTEMPTS = 24;

/** Texts that a glob matches: with each `*` as nothing, and as a word. */
function examplesOf(glob: string): string[] {
  const fixed = glob.replace(/\[!?\]?[^\]]*\]|\?/g, (wild) => (wild === '?' || wild[1] === '!' ? 'x' : wild.charAt(1)));
  return [fixed.replaceAll('*', '').trim(), fixed.replace(/\*+/g, 'probe')].filter((example) => example !== '');
}

function siteProbe(rule: string): Action {
  const host = rule.replace(/\/\d+$/, '').replaceAll('*', 'probe');
  return { kind: 'url', url: `https://${host.includes(':') && !host.startsWith('[') ? `[${host}]` : host}/` };
}

const commandProbe = (command: string): Action => ({ kind: 'command', command });
const toolProbe = (tool: string): Action => toolAction(tool.includes('/') ? tool : `probe/${tool}`);
const pathProbe = (path: string, operation = 'read'): Action =>
  ({ kind: 'file', operation, path }) as Extract<Action, { kind: 'file' }>;

const globProbes: readonly [RuleList, (example: string) => Action][] = [
  [lists.deny, commandProbe],
  [lists.deniedPaths, (path) => pathProbe(path)],
  [lists.deniedTools, toolProbe],
];

function ruleProbes({ match: { command, path, operation, tool, host } }: RuleSpec): Action[] {
  const examples = (globs: readonly string[] = []) => globs.slice(0, 1).flatMap(examplesOf);
  return [
    ...examples(command).map(commandProbe),
    ...examples(path).map((example) => pathProbe(example, operation?.[0])),
    ...examples(tool).map(toolProbe),
    ...(host ?? []).slice(0, 1).map(siteProbe),
  ];
}

/** Spread over the whole list, so that a head that repeats another list does not use up the attempts. */
function sample<T>(items: readonly T[]): T[] {
  const step = Math.ceil(items.length / ATTEMPTS);
  return Array.from({ length: ATTEMPTS }, (_, index) => items[index * step]).filter((item) => item !== undefined);
}

function* probe(
  policy: Policy,
  actions: readonly Action[],
  isOwn: (finding: Finding) => boolean,
): Generator<void, SourceEvidence['probe']> {
  for (const action of actions) {
    yield;
    const { verdict, findings } = decide(policy, { action });
    const own = findings.find((finding) => finding.verdict === 'deny' && isOwn(finding));
    if (verdict !== 'deny' || !own) continue;
    return {
      action,
      verdict,
      rule: { id: own.rule, category: own.category, source: own.source, pattern: own.pattern },
    };
  }
  return null;
}

function* blocklistEvidence(policy: Policy, { source, rules, lines }: BlocklistSpec): Generator<void, SourceEvidence> {
  const probes = sample(rules).map(siteProbe);
  const blocked = (finding: Finding) => finding.category === 'blocklist';
  const fromHere = (finding: Finding) => blocked(finding) && `${finding.source}:`.startsWith(`${source}:`);
  return {
    key: `security.website_blocklist.${lines ? 'shared_files' : 'domains'}`,
    source,
    rules: rules.length,
    // A list that only repeats another is denied in the other's name.
    probe: (yield* probe(policy, probes, fromHere)) ?? (yield* probe(policy, probes, blocked)),
  };
}

export function* sourceEvidence(policy: Policy, layer: CompiledLayer): Generator<void, SourceEvidence[]> {
  const { origin, written } = layer;
  const probed: SourceEvidence[] = [];
  const rules = policy.spec.rules?.filter(({ source }) => source === origin) ?? [];
  if (rules.length > 0) {
    const denying = rules.filter(
      ({ verdict, when, from, until }) => verdict === 'deny' && (when ?? from ?? until) === undefined,
    );
    const isOwn = ({ rule, source, cleared }: Finding) => source === origin && rule.startsWith('rule.') && !cleared;
    const found = yield* probe(policy, sample(denying).flatMap(ruleProbes), isOwn);
    probed.push({ key: rulesKey, source: origin, rules: rules.length, probe: found });
  }
  for (const [list, actionFor] of globProbes) {
    const entries = list.in(written).map(({ value }) => value);
    if (entries.length === 0) continue;
    const actions = sample(entries).flatMap(examplesOf).map(actionFor);
    const found = yield* probe(
      policy,
      actions,
      ({ rule, source }) => source === origin && listsByRule.get(rule) === list,
    );
    probed.push({ key: list.key, source: origin, rules: entries.length, probe: found });
  }
  const blocklists = settings.blocklist.in(written)?.value === false ? [] : layer.blocklists;
  for (const list of blocklists) probed.push(yield* blocklistEvidence(policy, list));
  const scanFiles = policy.spec.guards.scanning.enabled ? layer.scanRules.map(({ file }) => file ?? origin) : [];
  return [
    ...probed,
    ...[...new Set(scanFiles)].map((source) => ({
      key: 'security.tirith_policy_dir',
      source,
      rules: scanFiles.filter((file) => file === source).length,
      probe: null,
    })),
  ];
}
