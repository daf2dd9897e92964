/** Lists what is in force for a fleet, with the layer and line that each part comes from. */
import type { PolicyInForce } from '#contract';
import { preparationSteps, type Policy } from '#engine';
import { ineffectiveEntries } from '../checks/ineffective-entries.js';
import type { CompiledLayer } from '../layer.js';
import { effectivePolicy } from './effective.js';
import { allLists, allSettings, lists, rulesKey, settings } from './keys.js';
import { locateRule } from './locate.js';
import { MergedLayers } from './merged-layers.js';
import { describeRule, toPolicyRule } from './rules.js';

type Rule = PolicyInForce['rules'][number];

/** Why an allowlist entry has no effect, by its layer and its text. */
export type NoEffectReasons = ReadonlyMap<string, string>;

export function* noEffectReasonSteps(
  org?: CompiledLayer,
  fleet?: CompiledLayer,
  defaultRuleset?: number,
): Generator<void, NoEffectReasons> {
  const { spec } = effectivePolicy(org, fleet, defaultRuleset);
  const policy = yield* preparationSteps({ ...spec, guards: { ...spec.guards, blocklists: [] } });
  const ineffective = new Map<string, string>();
  for (const layer of [org, fleet].filter((each) => each !== undefined))
    for (const { value, why } of (yield* ineffectiveEntries(policy, layer)).ineffective)
      ineffective.set(`${layer.origin} ${value}`, why);
  return ineffective;
}

/** As `policyInForce`, with what only the engine can tell: which entries are ineffective, and which rule blocks `site`. */
export function explainPolicyInForce(
  policy: Policy,
  ineffective: NoEffectReasons,
  [org, fleet]: readonly (CompiledLayer | undefined)[],
  site?: string,
  defaultRuleset?: number,
): PolicyInForce {
  const explained = (rule: Rule): Rule =>
    rule.key === lists.allowlist.key ? { ...rule, no_effect: ineffective.get(`${rule.source} ${rule.value}`) } : rule;

  const inForce = policyInForce(org, fleet, defaultRuleset);
  const [hit] = site ? policy.guards.urls.judgeLoosely(site.trim()) : [];
  const siteRule = hit?.source
    ? locateRule([org, fleet], { ...hit.rule, source: hit.source, pattern: hit.pattern })
    : undefined;
  return { ...inForce, rules: inForce.rules.map(explained), site_rule: siteRule };
}

export function policyInForce(org?: CompiledLayer, fleet?: CompiledLayer, defaultRuleset?: number): PolicyInForce {
  const merged = new MergedLayers(org, fleet, defaultRuleset);
  const layers = [org, fleet].filter((layer) => layer !== undefined);
  const blocking = merged.blocklistLayers();
  const values = allSettings.flatMap((setting) => {
    if (setting === settings.blocklist) return [];
    const { value, ...origin } = merged.setting(setting);
    return value === undefined ? [] : { key: setting.key, value, ...origin };
  });
  const scanning = values.some(({ key, value }) => key === settings.scanning.key && value === true);
  const mounts = merged.mounts();
  const rules = allLists.flatMap((list) =>
    (list === lists.mounts ? (mounts?.value ?? []) : merged.list(list)).map((entry) => ({
      key: list.key,
      ...entry,
    })),
  );
  return {
    settings: values,
    rules: [
      ...merged.rules().map(({ value, source, line }) => ({
        key: rulesKey,
        value: describeRule(value),
        source,
        line,
        rule: toPolicyRule(value),
      })),
      ...rules,
      ...blocking.flatMap(sites),
      ...layers.flatMap(redactionPatterns),
      ...(scanning ? layers.flatMap(scanRules) : []),
      ...(org?.written.delegate ?? []).map(({ value, line }) => ({ key: 'delegate', value, source: 'org', line })),
    ],
    shared_files: blocking.flatMap(({ origin, blocklists }) =>
      blocklists.flatMap((list) => (list.lines ? { file: list.source, source: origin, rules: list.rules.length } : [])),
    ),
    limits_mounts: mounts !== undefined,
    overruled: merged.overruled,
  };
}

const sites = ({ origin: source, written }: CompiledLayer): Rule[] =>
  (written.security?.website_blocklist?.domains ?? []).map(({ value, line }) => ({
    key: 'security.website_blocklist.domains',
    value,
    source,
    line,
  }));

const redactionPatterns = ({ origin: source, written }: CompiledLayer): Rule[] =>
  (written.security?.custom_redaction_patterns ?? []).flatMap(({ pattern }) =>
    pattern ? { key: 'security.custom_redaction_patterns', value: pattern.value, source, line: pattern.line } : [],
  );

const scanRules = ({ origin: source, scanRules }: CompiledLayer): Rule[] =>
  scanRules.map(({ value, line, file }) => ({
    key: 'security.tirith_policy_dir',
    value: value.id,
    source,
    line,
    file,
  }));
