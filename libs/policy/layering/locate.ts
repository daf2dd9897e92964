/** Finds the line of policy that a verdict's rule was written on. */
import type { Clearance, Finding, RuleRef } from '#contract';
import { defaultKinds, defaultRules, readBlocklistRule, ruleId } from '#engine';
import { specOf } from '../document/rule-shape.js';
import type { CompiledLayer, Origin } from '../layer.js';
import type { Written } from '../problem.js';
import { defaultSettings, lists, listsByRule, rulesKey, settings, type Setting } from './keys.js';
import { describeRule } from './rules.js';

export interface LocatedRule {
  readonly source: Origin;
  readonly key: string;
  readonly value: string;
  readonly line: number;
  readonly file?: string;
}

type Found = Omit<LocatedRule, 'source'> | undefined;

const clearingSettings: Partial<Record<Clearance['by'], Setting>> = {
  mode: settings.mode,
  yolo: settings.allowYolo,
  unattended: settings.unattendedMode,
};

const at = (key: string, entry?: Written<unknown>): Found =>
  entry && { key, value: String(entry.value), line: entry.line };

/** Undefined for a built-in rule or a grant. Of a finding that was cleared, it finds what cleared it. */
export function locateRule(
  layers: readonly (CompiledLayer | undefined)[],
  rule: RuleRef,
  findings: readonly Finding[] = [],
): LocatedRule | undefined {
  const isNamed = ({ source, pattern }: Finding | Clearance) => source === rule.source && pattern === rule.pattern;
  const own = findings.filter((finding) => finding.rule === rule.id);
  const isOpen = own.some((finding) => (finding.cleared?.by ?? 'monitor') === 'monitor' && isNamed(finding));
  const clearance = isOpen ? undefined : own.find(({ cleared }) => cleared && isNamed(cleared))?.cleared;

  for (const layer of layers) {
    if (!layer) continue;
    const found = layer.origin === rule.source ? inDocument(layer, rule, clearance) : inFiles(layer, rule);
    if (found) return { source: layer.origin, ...found };
  }
  return undefined;
}

function inDocument(
  { origin, written }: CompiledLayer,
  { id, category, pattern }: RuleRef,
  clearance?: Clearance,
): Found {
  const rule = written.rules?.find((each) => ruleId(each.id?.value ?? '') === id);
  if (rule) return { key: rulesKey, value: describeRule(specOf(rule, origin)), line: rule.at.line };

  const kind = defaultKinds.find((each) => defaultRules[each].id === id);
  const setting = clearance ? clearingSettings[clearance.by] : kind && defaultSettings[kind];
  if (setting) return at(setting.key, setting.in(written));

  const list = clearance ? lists.allowlist : listsByRule.get(id);
  const isPattern = ({ value }: Written<string>) => value === pattern;
  if (list) return at(list.key, list.in(written).find(isPattern));
  if (id === 'container.mount') return at(lists.mounts.key, lists.mounts.in(written)[0]);
  if (category !== 'blocklist') return undefined;

  const site = written.security?.website_blocklist?.domains?.find(({ value }) => {
    const read = readBlocklistRule(value);
    return 'rule' in read && read.rule === pattern;
  });
  return at('security.website_blocklist.domains', site);
}

/** A rule from a file has `FILE:LINE` as its source. Both layers may have a file of that name. */
function inFiles({ blocklists, scanRules }: CompiledLayer, { source, pattern = '' }: RuleRef): Found {
  const scan = scanRules.find(({ value }) => value.source === source && value.id === pattern);
  if (scan) return { key: 'security.tirith_policy_dir', value: pattern, file: scan.file, line: scan.line };

  for (const { source: file, rules, lines } of blocklists) {
    const line = source.startsWith(`${file}:`) ? lines?.[rules.indexOf(pattern)] : undefined;
    if (line !== undefined && source === `${file}:${line}`)
      return { key: 'security.website_blocklist.shared_files', value: pattern, file, line };
  }
  return undefined;
}
