/** Warnings about parts of a policy that are valid and do nothing. */
import { nearest } from '../document/nearest.js';
import { isBlank } from '../document/read.js';
import type { WrittenPolicy } from '../document/schema.js';
import { findFile, scanFileNames, type PolicyDocument } from '../files.js';
import type { CompiledLayer } from '../layer.js';
import { settings, type Setting, type SettingValue } from '../layering/keys.js';
import { plural, problemAt, quote, wholeDocument, type Place, type Problem, type Written } from '../problem.js';

const knownPlatforms = ['telegram', 'discord', 'slack', 'whatsapp', 'signal', 'mattermost', 'matrix', 'teams'];

export const ineffectiveParts = (document: PolicyDocument, layer: CompiledLayer): Problem[] => [
  ...(isBlank(document.source) ? [problemAt(wholeDocument, 'the policy is empty; write {} if you mean that')] : []),
  ...switchedOffLists(layer),
  ...emptySources(layer),
  ...unusedOfflineLimit(layer),
  ...unusedFiles(document, layer.written),
  ...doubtfulUsers(layer.written),
];

/** A fleet's rules that a switch of the organisation's leaves ineffective. */
export function switchedOffByOrg(org: CompiledLayer, { written, scanRules }: CompiledLayer): Problem[] {
  const cases: [Setting, off: SettingValue, first: Place | undefined][] = [
    [settings.enforcement, 'monitor', written.rules?.[0]?.at ?? written.defaults?.at ?? written.approvals?.deny?.[0]],
    [settings.mode, 'off', written.approvals?.ask?.[0]],
    [settings.scanning, false, scanRules[0]],
  ];
  return cases.flatMap(([setting, off, first]) =>
    first && !setting.in(written) && setting.in(org.written)?.value === off
      ? problemAt(first, `these rules are switched off, as the organisation's ${setting.key} is ${off}; set it here`)
      : [],
  );
}

function switchedOffLists({ written, blocklists, scanRules }: CompiledLayer): Problem[] {
  const { approvals, security } = written;
  const sites = blocklists.reduce((sum, { rules }) => sum + rules.length, 0);
  const switches: [Written<unknown> | undefined, off: unknown, count: number | undefined, noun: string][] = [
    [security?.website_blocklist?.enabled, false, sites, 'blocklist rule'],
    [security?.tirith_scanning, false, scanRules.length, 'scan rule'],
    [security?.credential_redaction, false, security?.custom_redaction_patterns?.length, 'redaction pattern'],
    [security?.ssrf_protection, false, security?.ssrf_exempt?.length, 'SSRF exemption'],
    [approvals?.mode, 'off', approvals?.ask?.length, 'ask rule'],
  ];
  return switches.flatMap(([setting, off, count, noun]) =>
    setting && setting.value === off && count
      ? problemAt(setting, `${setting.path} is ${String(off)}, which leaves ${plural(count, noun)} switched off`)
      : [],
  );
}

function emptySources({ written: { security }, blocklists, scanRules }: CompiledLayer): Problem[] {
  const emptyFiles = (security?.website_blocklist?.shared_files ?? [])
    .filter(({ value }) => blocklists.some(({ source, rules }) => source === value && rules.length === 0))
    .map((file) => problemAt(file, `the shared file ${quote(file.value)} holds no rules`));
  const folder = security?.tirith_policy_dir;
  if (!folder || scanRules.length > 0) return emptyFiles;
  return [...emptyFiles, problemAt(folder, `no scan rules were loaded from ${quote(folder.value)}; add a .yaml file`)];
}

/** A fleet that names no `max_age` has the organisation's. */
function unusedOfflineLimit({ origin, written: { offline } }: CompiledLayer): Problem[] {
  const isOff = offline?.max_age ? offline.max_age.value === 0 : origin === 'org';
  return isOff && offline?.max_decisions
    ? [problemAt(offline.max_decisions, 'no agent decides offline by this layer; set offline.max_age')]
    : [];
}

function unusedFiles(document: PolicyDocument, written: WrittenPolicy): Problem[] {
  const sharedFiles = written.security?.website_blocklist?.shared_files ?? [];
  const used = new Set([
    ...scanFileNames(document, written),
    ...sharedFiles.map(({ value }) => findFile(document, value)?.name),
  ]);
  return Object.keys(document.files ?? {})
    .filter((name) => !used.has(name))
    .map((name) => problemAt(wholeDocument, `the file ${quote(name)} is not in force; name it under shared_files`));
}

function doubtfulUsers({ gateway }: WrittenPolicy): Problem[] {
  return (gateway?.allowed_users ?? []).flatMap((entry) => {
    const platform = entry.value.key.trim().toLowerCase();
    const likely = nearest(platform, knownPlatforms);
    if (likely && likely !== platform && !platform.includes(likely)) {
      return problemAt(entry, `${quote(platform)} is not a well-known platform; did you mean "${likely}"?`);
    }
    if (platform !== 'telegram' && platform !== 'discord') return [];
    return entry.value.item
      .filter(({ value }) => !/^-?\d+$/.test(value))
      .map((id) => problemAt(id, `${quote(id.value)} is not a number, as ids on ${platform} are; use the user's id`));
  });
}
