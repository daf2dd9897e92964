/** How two versions of one layer differ: in meaning, and as text. */
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { PolicyChange, PolicyComparison } from '#contract';
import type { CompiledLayer } from './layer.js';
import { allLists, allSettings, lists } from './layering/keys.js';
import { requestOf } from './rehearsal/tests.js';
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

const opposite = { loosens: 'tightens', tightens: 'loosens', neutral: 'neutral' } as const;
const order: readonly Effect[] = ['loosens', 'tightens', 'neutral'];

export function compareVersions(before: Version, after: Version): PolicyComparison {
  const changes = [
    ...settingChanges(before.layer, after.layer),
    ...mountLimitChange(before.layer, after.layer),
    ...ruleChanges(before.layer, after.layer),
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

function settingChanges(old: CompiledLayer, next: CompiledLayer): PolicyChange[] {
  return allSettings.flatMap((setting) => {
    const [before, after] = [setting.in(old.written)?.value, setting.in(next.written)?.value];
    if (before === after) return [];
    const loosening = setting.looseness(after ?? setting.fallback) - setting.looseness(before ?? setting.fallback);
    return {
      key: setting.key,
      change: before === undefined ? 'added' : after === undefined ? 'removed' : 'changed',
      effect: loosening > 0 ? 'loosens' : loosening < 0 ? 'tightens' : 'neutral',
      before,
      after,
    };
  });
}

const limitsMounts = ({ written }: CompiledLayer): boolean => written.terminal?.docker?.allowed_mounts !== undefined;

/** The list itself is a limit: to have one at all is tighter than to have none. */
function mountLimitChange(old: CompiledLayer, next: CompiledLayer): PolicyChange[] {
  if (limitsMounts(old) === limitsMounts(next)) return [];
  const describe = (layer: CompiledLayer) =>
    limitsMounts(layer)
      ? `only [${lists.mounts
          .in(layer.written)
          .map(({ value }) => value)
          .join(', ')}]`
      : 'no limit';
  const effect = limitsMounts(next) ? 'tightens' : 'loosens';
  return [{ key: lists.mounts.key, change: 'changed', effect, before: describe(old), after: describe(next) }];
}

function ruleChanges(old: CompiledLayer, next: CompiledLayer): PolicyChange[] {
  const changesOf = (
    key: string,
    effect: Effect,
    rulesOf: (layer: CompiledLayer) => readonly string[],
    file?: string,
  ) => {
    const [before, after] = [new Set(rulesOf(old)), new Set(rulesOf(next))];
    const added = [...after].filter((rule) => !before.has(rule));
    const removed = [...before].filter((rule) => !after.has(rule));
    return [
      ...listed(removed, (rule) => ({ key, change: 'removed', effect: opposite[effect], before: rule, file })),
      ...listed(added, (rule) => ({ key, change: 'added', effect, after: rule, file })),
    ];
  };
  const sharedFiles = new Set(
    [...old.blocklists, ...next.blocklists].flatMap((list) => (list.lines ? list.source : [])),
  );
  return [
    ...allLists
      .filter((list) => list !== lists.mounts || limitsMounts(old) === limitsMounts(next))
      .flatMap((list) => changesOf(list.key, list.effect, ({ written }) => list.in(written).map(({ value }) => value))),
    ...changesOf('security.website_blocklist.domains', 'tightens', (layer) => sites(layer)),
    ...[...sharedFiles].flatMap((file) =>
      changesOf('security.website_blocklist.shared_files', 'tightens', (layer) => sites(layer, file), file),
    ),
    ...changesOf('security.custom_redaction_patterns', 'tightens', redactions),
    ...changesOf('security.tirith_policy_dir', 'tightens', scanRules),
    ...changesOf('delegate', 'loosens', ({ written }) => written.delegate?.map(({ value }) => value) ?? []),
    ...changesOf('tests', 'neutral', tests),
  ];
}

const listed = (rules: readonly string[], change: (rule: string) => PolicyChange): PolicyChange[] =>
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
    return 'tried' in read ? `${read.tried} → ${test.expect?.value}` : [];
  });
