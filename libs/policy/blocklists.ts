/** Reads a layer's blocked sites: those written in the document, and those in its shared files. */
import { readBlocklistFile, readBlocklistRule, type BlocklistSpec } from '#engine';
import type { SharedFile, WrittenPolicy } from './document/schema.js';
import { findFile, type PolicyDocument } from './files.js';
import { plural, problemAt, quote, type Problem } from './problem.js';
import { normaliseText } from './text.js';

export interface BlocklistReading {
  readonly blocklists: BlocklistSpec[];
  readonly unreadable: Problem[];
  /** Rules that name no site. They were left out, which loosens nothing. */
  readonly deadRules: Problem[];
  readonly warnings: Problem[];
}

const SKIPPED_LINES_NAMED = 5;

export function readBlocklists(
  document: PolicyDocument,
  { security }: WrittenPolicy,
  origin: string,
): BlocklistReading {
  const reading: BlocklistReading = { blocklists: [], unreadable: [], deadRules: [], warnings: [] };
  const { domains = [], shared_files: sharedFiles = [] } = security?.website_blocklist ?? {};

  const rules: string[] = [];
  for (const entry of domains) {
    const read = readBlocklistRule(entry.value);
    if ('rule' in read) rules.push(read.rule);
    else reading.deadRules.push(problemAt(entry, read.error));
  }
  if (rules.length > 0) reading.blocklists.push({ source: origin, rules });

  const named = new Map<string, SharedFile>();
  for (const entry of sharedFiles) {
    const first = named.get(entry.value);
    if (!first) readSharedFile(document, entry, reading);
    else if (first.skipInvalid !== entry.skipInvalid || first.includeApex !== entry.includeApex) {
      const message = `${quote(entry.value)} is named on line ${first.line} with other settings; keep one entry`;
      reading.unreadable.push(problemAt(entry, message));
    }
    named.set(entry.value, first ?? entry);
  }
  return reading;
}

function readSharedFile(document: PolicyDocument, entry: SharedFile, reading: BlocklistReading): void {
  const file = entry.value;
  const content = findFile(document, file)?.content;
  if (content === undefined) {
    const remedy = 'send its content under that name in "files", as `gatehouse policy apply` does, or remove it';
    reading.unreadable.push(problemAt(entry, `the shared file ${quote(file)} is missing; ${remedy}`));
    return;
  }
  const { rules, lines, errors } = readBlocklistFile(normaliseText(content), entry);
  reading.blocklists.push({ source: file, rules, lines });

  const open = openApexes(rules);
  if (open.length > 0) {
    const effect = `its "*." rules block only subdomains, and leave ${plural(open.length, 'domain')} open, such as ${open[0]}`;
    const remedy = `to block those too, write ${withSetting(entry, 'include_apex')}`;
    reading.warnings.push(problemAt(entry, `in the shared file ${quote(file)}, ${effect}; ${remedy}`));
  }
  if (errors.length === 0) return;

  if (!entry.skipInvalid) {
    const remedy = `. To skip such lines (${plural(errors.length, 'line')} in this file), write ${withSetting(entry, 'skip_invalid')} in shared_files`;
    for (const [index, { line, message }] of errors.entries())
      reading.deadRules.push({ path: entry.path, line, file, message: index === 0 ? message + remedy : message });
    return;
  }
  const skipped = [...new Set(errors.map(({ line }) => line))];
  const first = `${skipped.slice(0, SKIPPED_LINES_NAMED).join(', ')}${skipped.length > SKIPPED_LINES_NAMED ? ', …' : ''}`;
  const summary = `skipped ${plural(skipped.length, 'line')} of ${quote(file)} (${first}); the first: ${errors[0]?.message}`;
  // A download that failed often leaves an error page under the list's name.
  if (!rules.some((rule) => /[.:]/.test(rule)))
    reading.deadRules.push(problemAt(entry, `no site is left, so this is no blocklist: ${summary}`));
  else reading.warnings.push(problemAt(entry, summary));
}

function withSetting(
  { value, skipInvalid, includeApex }: SharedFile,
  setting: 'skip_invalid' | 'include_apex',
): string {
  const settings = Object.entries({ skip_invalid: skipInvalid, include_apex: includeApex, [setting]: true });
  return `{ path: ${quote(value)}, ${settings.flatMap(([key, on]) => (on ? `${key}: true` : [])).join(', ')} }`;
}

/** The domains that stay open in a file made mostly of `*.` rules, whose publisher usually means them too. */
function openApexes(rules: readonly string[]): string[] {
  const apexes = rules.filter((rule) => rule.startsWith('*.') && rule.includes('.', 2)).map((rule) => rule.slice(2));
  if (apexes.length * 2 <= rules.filter((rule) => /[a-z]$/.test(rule)).length) return [];
  const blocked = new Set(rules);
  return apexes.filter((apex) => !blocked.has(apex));
}
