/** Carries over the website blocklist and its shared files, so that all that was blocked stays blocked. */
import { readBlocklistFile, readBlocklistRule } from '#engine';
import { secretsIn } from '../checks/secrets.js';
import { plural, quote } from '../problem.js';
import type { Draft } from './draft.js';
import { isOn, itemsOf, textOf, type HermesSource, type Key } from './source.js';

/** Finds a shared file by the name that Hermes' config gives it; `name` is what the policy should call it. */
export type FindSharedFile = (hermesName: string) => { readonly name: string; readonly content: string } | undefined;

const BLOCKLIST = 'security.website_blocklist';
const DOMAINS = `${BLOCKLIST}.domains`;
/** More rules than this would not fit in the policy itself. */
const MAX_INLINED = 20_000;

export function importBlocklist(hermes: HermesSource, draft: Draft, findFile: FindSharedFile): void {
  const blocklist = hermes.take(BLOCKLIST);
  if (!blocklist) return;
  const isMapping = blocklist.node.kind === 'mapping';
  const enabled = hermes.take(`${BLOCKLIST}.enabled`);
  if (enabled) draft.set(`${BLOCKLIST}.enabled`, isOn(textOf(enabled)), enabled);

  const domains = entriesOf(isMapping ? hermes.take(DOMAINS) : blocklist, draft);
  const files = entriesOf(hermes.take(`${BLOCKLIST}.shared_files`), draft);
  for (const domain of domains) importDomain(domain, draft);
  for (const file of files) importFile(file, draft, findFile);
  if (domains.length + files.length === 0) return;

  if (enabled && !isOn(textOf(enabled))) {
    return draft.note(
      'ignored',
      enabled,
      'the blocklist was switched off, and still is; set enabled to true to use it',
    );
  }
  if (!enabled) {
    const cause = isMapping ? 'without "enabled: true"' : 'as it is not a mapping,';
    draft.note('ignored', blocklist, `${cause} Hermes blocked nothing; these rules are now in force`);
  }
  draft.note('differs', blocklist, 'the blocklist also covers curl, wget and git in shell commands');
}

function entriesOf(key: Key | undefined, draft: Draft): Key[] {
  if (!key) return [];
  if (key.node.kind === 'list') return itemsOf(key);
  draft.note('ignored', key, 'not a list, so Hermes allowed every URL');
  return key.node.kind === 'scalar' ? [key] : [];
}

/** Hermes drops a leading `www.`, and so blocks the whole site. */
const wholeSite = (rule: string): string => rule.replace(/^www\.(?=[^.]+\.)/, '');

function importDomain(item: Key, draft: Draft): void {
  const text = draft.expand(textOf(item), item);
  if (!text || text.startsWith('#')) return;
  const read = readBlocklistRule(text);
  if ('error' in read) return draft.note('ignored', item, `${quote(text)} is left out: ${read.error}`);
  const site = wholeSite(read.rule);
  if (!draft.add(DOMAINS, site, item)) return;
  if (site !== read.rule)
    draft.note('differs', item, `${quote(text)} became ${quote(site)}, all of which Hermes blocked`);
  if (/^(\w+:\/\/)?[\w.*-]+:\d+(\/|$)/.test(text)) {
    draft.note('ignored', item, 'a rule with a port never matched in Hermes; the host is now blocked on every port');
  }
  if (/^[\d.:a-f]+\/\d+$/i.test(text)) {
    draft.note('ignored', item, `Hermes read ${quote(text)} as one address; the whole range is now blocked`);
  }
}

function importFile(item: Key, draft: Draft, findFile: FindSharedFile): void {
  const hermesName = draft.expand(textOf(item), item);
  if (!hermesName) return;
  const file = findFile(hermesName);
  if (!file)
    return draft.note('ignored', item, `${quote(hermesName)} is missing, so Hermes skipped it; it is left out`);

  const { rules, errors } = readBlocklistFile(file.content);
  const publishable = errors.length === 0 && secretsIn(file.content).length === 0;
  const inlined = !publishable && rules.length <= MAX_INLINED;
  for (const { line, message } of errors.slice(0, 20)) {
    draft.note('ignored', { path: item.path, line, file: file.name }, message);
  }
  if (inlined) {
    draft.append(DOMAINS, rules.map(wholeSite));
    const copied = `${plural(rules.length, 'rule')} copied from ${quote(file.name)}`;
    return draft.note('mapped', item, `${DOMAINS}: ${copied}, since some of its lines cannot be published`);
  }
  draft.append(`${BLOCKLIST}.shared_files`, [publishable ? file.name : { path: file.name, skip_invalid: true }]);
  draft.note('mapped', item, `${BLOCKLIST}.shared_files: ${quote(file.name)}, ${plural(rules.length, 'rule')}`);

  const widened = rules.filter((rule) => wholeSite(rule) !== rule).map(wholeSite);
  if (widened.length === 0) return;
  const outcome = widened.length <= MAX_INLINED ? 'those sites were added to domains' : 'here they block less';
  if (widened.length <= MAX_INLINED) draft.append(DOMAINS, widened);
  draft.note('differs', item, `Hermes blocked the whole site for ${plural(widened.length, '"www." rule')}; ${outcome}`);
}
