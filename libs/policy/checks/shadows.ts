/** Finds rules that another rule makes pointless. */
import { patternShadows, readBlocklistRule } from '#engine';
import type { CompiledLayer } from '../layer.js';
import { lists, type RuleList } from '../layering/keys.js';
import { problemAt, quote, type Problem, type Written } from '../problem.js';

/** Whether `wide` matches all that `narrow` does. */
type Subsumes = (wide: string, narrow: string) => boolean;

/** Every pair is compared, so in a longer list only repeats are looked for. */
const MAX_COMPARED = 500;

const subsumesByPrefix =
  (wildcard: string): Subsumes =>
  (wide, narrow) =>
    wide === narrow || (wide.endsWith(wildcard) && narrow.startsWith(wide.slice(0, -wildcard.length)));

/** Most pairs part ways in their first letters, which is far cheaper to see. */
const subsumesCommand: Subsumes = (wide, narrow) =>
  narrow.toLowerCase().startsWith(/^[\w -]*\w|^/.exec(wide.toLowerCase())?.[0] ?? '') && patternShadows(wide, narrow);

/** A wider allowlist entry clears less than one that spells the dangerous words out, so only a repeat is ineffective. */
const isRepeat: Subsumes = (wide, narrow) => wide === narrow;

const comparisons: readonly [list: RuleList, among: Subsumes, overriddenBy?: [RuleList, Subsumes]][] = [
  [lists.deny, subsumesCommand],
  [lists.ask, subsumesCommand, [lists.deny, subsumesCommand]],
  [lists.allowlist, isRepeat, [lists.deny, subsumesCommand]],
  [lists.deniedPaths, subsumesByPrefix('**')],
  [lists.askedPaths, subsumesByPrefix('**'), [lists.deniedPaths, subsumesByPrefix('**')]],
  [lists.deniedTools, subsumesByPrefix('*')],
  [lists.askedTools, subsumesByPrefix('*'), [lists.deniedTools, subsumesByPrefix('*')]],
];

const shadowed = (entry: Written<string>, by: string, where: string): Problem =>
  problemAt(entry, `${quote(entry.value)} is shadowed by ${quote(by)} (${where}) and has no effect; remove one`);

export function shadowedRules(layer: CompiledLayer): Problem[] {
  const { written } = layer;
  const globs = comparisons.flatMap(([list, subsumes, overriddenBy]) => {
    const entries = list.in(written);
    if (entries.length > MAX_COMPARED) return repeated(entries);
    const stronger = overriddenBy?.[0].in(written).slice(0, MAX_COMPARED) ?? [];
    return entries.flatMap((entry, index) => {
      const by =
        stronger.find((other) => overriddenBy?.[1](other.value, entry.value)) ??
        // Of two rules that cover each other, the later is the ineffective one.
        entries.find(
          (other, at) =>
            at !== index && subsumes(other.value, entry.value) && (at < index || !subsumes(entry.value, other.value)),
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
export function shadowedByOrg(org: CompiledLayer, fleet: CompiledLayer): Problem[] {
  return comparisons.flatMap(([list, , overriddenBy]) => {
    if (!overriddenBy) return [];
    const [denyList, subsumes] = overriddenBy;
    const denied = denyList.in(org.written).slice(0, MAX_COMPARED);
    return list
      .in(fleet.written)
      .slice(0, MAX_COMPARED)
      .flatMap((entry) => {
        const by = denied.find(({ value }) => subsumes(value, entry.value));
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
