/** How two versions of one layer differ: in meaning, and as text. */
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { PolicyChange, PolicyComparison } from '#contract';
import { preparePolicy, runToEnd } from '#engine';
import { ineffectiveEntries } from './checks/ineffective-entries.js';
import { specOf } from './document/rule-shape.js';
import type { CompiledLayer } from './layer.js';
import { effectivePolicy } from './layering/effective.js';
import {
  allLists,
  allSettings,
  lists,
  rulesKey,
  settings,
  type RuleList,
  type Setting,
  type SettingValue,
} from './layering/keys.js';
import { MergedLayers, isWithin } from './layering/merged-layers.js';
import { describeRule, effectOf } from './layering/rules.js';
import { requestOf } from './validation/tests.js';
import { normaliseText } from './text.js';

export interface Version {
  readonly name: string;
  readonly source: string;
  readonly layer: CompiledLayer;
}

type Effect = PolicyChange['effect'];

/** Rules listed for one key and direction; the rest are counted. */
const MAX_LISTED = 50;
/** Finding the shortest diff is quadratic in its length. */
const MAX_EDITS = 2000;

const OVERRULED = "the organisation's policy overrules it";

const opposite = { loosens: 'tightens', tightens: 'loosens', neutral: 'neutral' } as const;
const order: readonly Effect[] = ['loosens', 'tightens', 'neutral'];

/** What both versions stand on. */
interface Base {
  /** The organisation's layer, where the versions are a fleet's. */
  readonly org?: CompiledLayer;
  readonly defaultRuleset?: number;
}

export function compareVersions(
  before: Version,
  after: Version,
  org?: CompiledLayer,
  defaultRuleset?: number,
): PolicyComparison {
  const base = { org, defaultRuleset };
  const changes = [
    ...settingChanges(before.layer, after.layer, base),
    ...mountLimitChange(before.layer, after.layer, base),
    ...ruleChanges(before.layer, after.layer, base),
    ...entryChanges(before.layer, after.layer, base),
  ];
  return {
    changes: changes.sort((a, b) => order.indexOf(a.effect) - order.indexOf(b.effect)),
    patch: patch(before, after),
  };
}

function patch(before: Version, after: Version): string {
  const [old, next] = [normaliseText(before.source), normaliseText(after.source)];
  if (old === next) return '';
  const options = { maxEditLength: MAX_EDITS, headerOptions: FILE_HEADERS_ONLY };
  return (
    createTwoFilesPatch(before.name, after.name, old, next, undefined, undefined, options) ??
    `${before.name} and ${after.name} differ in more than ${MAX_EDITS} lines\n`
  );
}

const stacked = (layer: CompiledLayer, { org, defaultRuleset }: Base): Parameters<typeof effectivePolicy> =>
  layer.origin === 'org' ? [layer, undefined, defaultRuleset] : [org, layer, defaultRuleset];

const merged = (layer: CompiledLayer, base: Base): MergedLayers => new MergedLayers(...stacked(layer, base));

/** The blocklist's switch is the one setting that each layer has for itself. */
const valueOf = (setting: Setting, layer: CompiledLayer, base: Base): SettingValue =>
  setting === settings.blocklist
    ? (setting.in(layer.written)?.value ?? setting.fallback)
    : merged(layer, base).setting(setting).value;

function settingChanges(old: CompiledLayer, next: CompiledLayer, base: Base): PolicyChange[] {
  return allSettings.flatMap((setting) => {
    const [before, after] = [setting.in(old.written)?.value, setting.in(next.written)?.value];
    if (before === after) return [];
    const [was, is] = [valueOf(setting, old, base), valueOf(setting, next, base)];
    const loosening = setting.looseness(is) - setting.looseness(was);
    return {
      key: setting.key,
      change: before === undefined ? 'added' : after === undefined ? 'removed' : 'changed',
      effect: loosening > 0 ? 'loosens' : loosening < 0 ? 'tightens' : 'neutral',
      before,
      after,
      ...(was === is && { no_effect: `${is} is in force either way` }),
    };
  });
}

const limitsMounts = ({ written }: CompiledLayer): boolean => written.terminal?.docker?.allowed_mounts !== undefined;

/** The list itself is a limit: to have one at all is tighter than to have none. */
function mountLimitChange(old: CompiledLayer, next: CompiledLayer, base: Base): PolicyChange[] {
  if (limitsMounts(old) === limitsMounts(next)) return [];
  const describe = (layer: CompiledLayer) =>
    limitsMounts(layer)
      ? `only [${lists.mounts
          .in(layer.written)
          .map(({ value }) => value)
          .join(', ')}]`
      : 'no limit';
  const exceeds = (one: CompiledLayer, other: CompiledLayer) => {
    const [mounts, limit] = [one, other].map((layer) => merged(layer, base).mounts()?.value);
    return limit !== undefined && (mounts?.some(({ value }) => !isWithin(value, limit)) ?? true);
  };
  const effect = exceeds(next, old) ? 'loosens' : exceeds(old, next) ? 'tightens' : 'neutral';
  return [{ key: lists.mounts.key, change: 'changed', effect, before: describe(old), after: describe(next) }];
}

/** Why each of a layer's entries changes no verdict, for those that do not. */
function ineffectiveIn(list: RuleList, layer: CompiledLayer, base: Base): Map<string, string> {
  if (list === lists.mounts) return new Map();
  const inForce = merged(layer, base).list(list);
  const sources = new Map(inForce.map(({ value, source }) => [value, source]));
  const ineffective = new Map<string, string>();
  for (const { value } of list.in(layer.written)) {
    if (!sources.has(value)) ineffective.set(value, OVERRULED);
    else if (sources.get(value) !== layer.origin) ineffective.set(value, "the organisation's policy has it too");
  }
  if (list !== lists.allowlist || inForce.length === 0) return ineffective;

  const { spec } = effectivePolicy(...stacked(layer, base));
  const policy = preparePolicy({ ...spec, guards: { ...spec.guards, blocklists: [] } });
  for (const { value, why } of runToEnd(ineffectiveEntries(policy, layer)).ineffective) ineffective.set(value, why);
  return ineffective;
}

/** Rules are paired by their ids. */
function ruleChanges(old: CompiledLayer, next: CompiledLayer, base: Base): PolicyChange[] {
  const rulesOf = (layer: CompiledLayer) => {
    const inForce = merged(layer, base)
      .rules()
      .filter(({ source }) => source === layer.origin);
    const ids = new Set(inForce.map(({ value }) => value.id));
    const specs = (layer.written.rules ?? []).map((rule) => specOf(rule, layer.origin));
    return new Map(
      specs.map((spec) => [spec.id, { text: describeRule(spec), inForce: ids.has(spec.id) ? spec : undefined }]),
    );
  };
  const [before, after] = [rulesOf(old), rulesOf(next)];
  const changes = [...new Set([...before.keys(), ...after.keys()])].flatMap((id): PolicyChange | [] => {
    const [was, is] = [before.get(id), after.get(id)];
    if (was?.text === is?.text) return [];
    const change = !was ? 'added' : !is ? 'removed' : 'changed';
    const no_effect = was?.inForce || is?.inForce ? undefined : OVERRULED;
    return {
      key: rulesKey,
      change,
      effect: effectOf(was?.inForce, is?.inForce),
      before: was?.text,
      after: is?.text,
      no_effect,
    };
  });
  return order.flatMap((effect) =>
    listed(
      changes.filter((change) => change.effect === effect),
      (change) => change,
    ),
  );
}

function entryChanges(old: CompiledLayer, next: CompiledLayer, base: Base): PolicyChange[] {
  const changesOf = (
    key: string,
    effect: Effect,
    rulesOf: (layer: CompiledLayer) => readonly string[],
    { file, list }: { file?: string; list?: RuleList } = {},
  ) => {
    const [before, after] = [new Set(rulesOf(old)), new Set(rulesOf(next))];
    const added = [...after].filter((rule) => !before.has(rule));
    const removed = [...before].filter((rule) => !after.has(rule));
    const judged = (rules: string[], layer: CompiledLayer, change: (rule: string) => PolicyChange) => {
      const ineffective = list && rules.length > 0 ? ineffectiveIn(list, layer, base) : new Map<string, string>();
      const [active, inactive] = [
        rules.filter((rule) => !ineffective.has(rule)),
        rules.filter((rule) => ineffective.has(rule)),
      ];
      return [
        ...listed(active, change),
        ...listed(inactive, (rule) => ({ ...change(rule), effect: 'neutral', no_effect: ineffective.get(rule) })),
      ];
    };
    return [
      ...judged(removed, old, (rule) => ({ key, change: 'removed', effect: opposite[effect], before: rule, file })),
      ...judged(added, next, (rule) => ({ key, change: 'added', effect, after: rule, file })),
    ];
  };
  const sharedFiles = new Set(
    [...old.blocklists, ...next.blocklists].flatMap((list) => (list.lines ? list.source : [])),
  );
  return [
    ...allLists
      .filter((list) => list !== lists.mounts || limitsMounts(old) === limitsMounts(next))
      .flatMap((list) =>
        changesOf(list.key, list.effect, ({ written }) => list.in(written).map(({ value }) => value), { list }),
      ),
    ...changesOf('security.website_blocklist.domains', 'tightens', (layer) => sites(layer)),
    ...[...sharedFiles].flatMap((file) =>
      changesOf('security.website_blocklist.shared_files', 'tightens', (layer) => sites(layer, file), { file }),
    ),
    ...changesOf('security.custom_redaction_patterns', 'tightens', redactions),
    ...changesOf('security.tirith_policy_dir', 'tightens', scanRules),
    ...changesOf('delegate', 'loosens', ({ written }) => written.delegate?.map(({ value }) => value) ?? []),
    ...changesOf('tests', 'neutral', tests),
  ];
}

const listed = <Rule>(rules: readonly Rule[], change: (rule: Rule) => PolicyChange): PolicyChange[] =>
  rules
    .slice(0, MAX_LISTED)
    .map((rule, index) =>
      index === MAX_LISTED - 1 && rules.length > MAX_LISTED
        ? { ...change(rule), more: rules.length - MAX_LISTED }
        : change(rule),
    );

const sites = ({ blocklists }: CompiledLayer, file?: string): readonly string[] =>
  blocklists.find(({ source, lines }) => (lines ? source : undefined) === file)?.rules ?? [];

const redactions = ({ written }: CompiledLayer): string[] =>
  (written.security?.custom_redaction_patterns ?? []).map(
    ({ pattern, replacement }) => `${pattern?.value}${replacement ? ` → ${replacement.value}` : ''}`,
  );

const scanRules = (layer: CompiledLayer): string[] =>
  layer.scanRules.map(
    ({ value: { id, verdict, pattern, paths } }) =>
      `${id}: ${verdict} ${pattern}${paths.length > 0 ? ` in ${paths.join(', ')}` : ''}`,
  );

const tests = ({ written }: CompiledLayer): string[] =>
  (written.tests ?? []).flatMap((test) => {
    const read = requestOf(test);
    return 'tried' in read ? `${read.tried} → ${test.expect?.value ?? `would ${test.would?.value}`}` : [];
  });
