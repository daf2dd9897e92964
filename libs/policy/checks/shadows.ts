/** Finds rules that another rule makes pointless. */
import { patternShadows, readBlocklistRule } from '#engine';
import type { CompiledLayer } from '../layer.js';
import { lists, type RuleList } from '../layering/keys.js';
import { problemAt, quote, type Problem, type Written } from '../problem.js';

/** Whether `wide` matches all that `narrow` does. */
type Covers = (wide: string, narrow: string) => boolean;

/** Every pair is compared, so in a longer list only repeats are looked for. */
const MAX_COMPARED = 500;

const coversByPrefix =
  (wildcard: string): Covers =>
  (wide, narrow) =>
    wide === narrow || (wide.endsWith(wildcard) && narrow.startsWith(wide.slice(0, -wildcard.length)));

/** Most pairs part ways in their first letters, which is far cheaper to see. */
const coversCommands: Covers = (wide, narrow) =>
  narrow.toLowerCase().startsWith(/^[\w -]*\w|^/.exec(wide.toLowerCase())?.[0] ?? '') && patternShadows(wide, narrow);

/** A wider allowlist entry clears less than one that spells the dangerous words out, so only a repeat is idle. */
const repeats: Covers = (wide, narrow) => wide === narrow;

const rivals: readonly [list: RuleList, among: Covers, overriddenBy?: [RuleList, Covers]][] = [
  [lists.deny, coversCommands],
  [lists.ask, coversCommands, [lists.deny, coversCommands]],
  [lists.allowlist, repeats, [lists.deny, coversCommands]],
  [lists.deniedPaths, coversByPrefix('**')],
  [lists.askedPaths, coversByPrefix('**'), [lists.deniedPaths, coversByPrefix('**')]],
  [lists.deniedTools, coversByPrefix('*')],
  [lists.askedTools, coversByPrefix('*'), [lists.deniedTools, coversByPrefix('*')]],
];

const shadowed = (entry: Written<string>, by: string, where: string): Problem =>
  problemAt(entry, `${quote(entry.value)} is shadowed by ${quote(by)} (${where}) and has no effect; remove one`);

export function shadowedRules(layer: CompiledLayer): Problem[] {
  const { written } = layer;
  const globs = rivals.flatMap(([list, covers, overriddenBy]) => {
    const entries = list.in(written);
    if (entries.length > MAX_COMPARED) return repeated(entries);
    const stronger = overriddenBy?.[0].in(written).slice(0, MAX_COMPARED) ?? [];
    return entries.flatMap((entry, index) => {
      const by =
        stronger.find((other) => overriddenBy?.[1](other.value, entry.value)) ??
        // Of two rules that cover each other, the later is the idle one.
        entries.find(
          (other, at) =>
            at !== index && covers(other.value, entry.value) && (at < index || !covers(entry.value, other.value)),
        );
      return by ? shadowed(entry, by.value, `${by.path}, line ${by.line}`) : [];
    });
  });
  return [...globs, ...shadowedSites(layer)];
}

function repeated(entries: readonly Written<string>[]): Problem[] {
  const firsts = new Map(entries.toReversed().map((entry) => [entry.value, entry]));
  return entries.flatMap((entry) => {
    const first = firsts.get(entry.value);
    return first && first !== entry ? shadowed(entry, first.value, `line ${first.line}`) : [];
  });
}

/** What the organisation denies, a fleet can neither ask about nor allow. */
export function shadowedByFloor(org: CompiledLayer, fleet: CompiledLayer): Problem[] {
  return rivals.flatMap(([list, , overriddenBy]) => {
    if (!overriddenBy) return [];
    const [denyList, covers] = overriddenBy;
    const denied = denyList.in(org.written).slice(0, MAX_COMPARED);
    return list
      .in(fleet.written)
      .slice(0, MAX_COMPARED)
      .flatMap((entry) => {
        const by = denied.find(({ value }) => covers(value, entry.value));
        return by ? shadowed(entry, by.value, `the organisation's ${denyList.key}`) : [];
      });
  });
}

/** Only among the document's own rules: published lists overlap as a matter of course. */
function shadowedSites({ written }: CompiledLayer): Problem[] {
  const sites = (written.security?.website_blocklist?.domains ?? []).flatMap((entry) => {
    const read = readBlocklistRule(entry.value);
    return 'rule' in read ? { entry, rule: read.rule } : [];
  });
  const firstWritten = new Map(sites.toReversed().map(({ rule, entry }) => [rule, entry]));
  return sites.flatMap(({ entry, rule }) => {
    const labels = rule.split('.');
    const parents = labels.slice(1).map((_, index) => labels.slice(index + 1).join('.'));
    const by = [rule, ...parents, ...parents.map((parent) => `*.${parent}`)]
      .map((wider) => firstWritten.get(wider))
      .find((other) => other && other !== entry);
    return by ? shadowed(entry, by.value, `line ${by.line}`) : [];
  });
}
