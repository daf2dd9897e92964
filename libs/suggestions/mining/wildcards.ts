/** Finds the arguments that really varied, and the narrowest wildcard for each. */
import { exactEntry } from '#engine';
import type { Counted } from './census.js';
import type { Entry } from './entry.js';

export interface Wildcard extends Entry {
  readonly members: readonly Counted[];
}

interface Variant {
  readonly value: string;
  readonly of: Counted;
}

/** The words of some invocations that are alike but for one. */
interface Slot {
  readonly fleet: string | null;
  readonly before: readonly string[];
  readonly after: readonly string[];
  readonly variants: Variant[];
}

export const minVariants = 3;
const manyVariants = 8;
const maxWords = 16;

/** Only such a value needs no quotes and holds no wildcard of its own. A flag is never an argument that varied. */
const PLAIN = /^(?!-)[\w@%=:,./~-]+$/;
/** The next part of a name: up to a separator, or the letters before a closing number. */
const PART = /^(?:[A-Za-z]+(?=\d+(?![A-Za-z\d]))|[A-Za-z\d]*[^A-Za-z\d])/;
const NUMBER = /^\d+$/;
const ALPHANUMERIC = /[A-Za-z\d]/;

/** A few values that each recur are a fixed set, which exact entries cover. Values seen once foretell new ones. */
const varied = (variants: readonly Variant[]): boolean =>
  variants.length >= manyVariants || variants.filter(({ of }) => of.count === 1).length >= minVariants;

function slotsOf(entries: readonly Counted[], position: number): Slot[] {
  const slots = new Map<string, Slot>();
  for (const entry of entries) {
    const { words = [], fleet } = entry;
    const value = words[position];
    if (value === undefined || words.length > maxWords || !PLAIN.test(value) || value.includes('..')) continue;
    const [before, after] = [words.slice(0, position), words.slice(position + 1)];
    const key = JSON.stringify([fleet, before, after]);
    const slot = slots.get(key) ?? { fleet, before, after, variants: [] };
    slot.variants.push({ value, of: entry });
    slots.set(key, slot);
  }
  return [...slots.values()].filter(({ variants }) => varied(variants));
}

interface Family {
  readonly stem: string;
  readonly variants: readonly Variant[];
}

/** The longest stems claim their values first, so one stray `nginx` does not widen `web-1`, `web-2` and `web-3`. */
function familiesOf(variants: readonly Variant[], stem = ''): { families: Family[]; strays: readonly Variant[] } {
  if (!varied(variants)) return { families: [], strays: variants };
  const byPart = new Map<string, Variant[]>();
  for (const variant of variants) {
    const part = PART.exec(variant.value.slice(stem.length))?.[0] ?? '';
    const group = byPart.get(part) ?? [];
    group.push(variant);
    byPart.set(part, group);
  }
  const below = [...byPart].map(([part, group]) =>
    part === '' ? { families: [], strays: group } : familiesOf(group, stem + part),
  );
  const families = below.flatMap((each) => each.families);
  const strays = below.flatMap((each) => each.strays);
  return varied(strays) ? { families: [...families, { stem, variants: strays }], strays: [] } : { families, strays };
}

/** The longest ending, from a separator on, that all of them have. */
function sharedEnding(rests: readonly string[]): string {
  const [first = ''] = rests;
  const endings = [...first.matchAll(/[^A-Za-z\d]/g)].map(({ index }) => first.slice(index));
  return endings.find((ending) => rests.every((rest) => rest.length > ending.length && rest.endsWith(ending))) ?? '';
}

/** Undefined where a wildcard would stand for a subcommand, a host, or anything at all. */
function globOf({ stem, variants }: Family, position: number): string | undefined {
  const rests = variants.map(({ value }) => value.slice(stem.length));
  const ending = sharedEnding(rests);
  const isNumbered = rests.every((rest) => NUMBER.test(rest.slice(0, rest.length - ending.length)));
  const glob = `${stem}${isNumbered ? '[0-9]' : ''}*${ending}`;

  if (variants.some(({ value }) => /:\/\/|@|^\d+\.\d+\.\d+\.\d|^[^/]+\.[^/]+:/.test(value))) {
    return /[^:/]\/|[^/]:(?!\/\/)/.test(stem) ? glob : undefined;
  }
  if (isNumbered) return glob;
  // The first argument is often a subcommand, such as `db:seed`, unless it is plainly a file.
  if (position === 1) return /[A-Za-z\d].*\//.test(stem) || ending.includes('.') ? glob : undefined;
  return ALPHANUMERIC.test(stem + ending) || variants.every(({ of }) => of.builtin) ? glob : undefined;
}

function wildcardsIn({ fleet, before, after, variants }: Slot): Wildcard[] {
  return familiesOf(variants).families.flatMap((family) => {
    const glob = globOf(family, before.length);
    if (glob === undefined) return [];
    const pattern = [exactEntry(before), glob, exactEntry(after)].join(' ').trimEnd();
    return { pattern, fleet, members: family.variants.map(({ of }) => of) };
  });
}

export const wildcardsOf = (entries: readonly Counted[]): Wildcard[] =>
  Array.from({ length: maxWords - 1 }, (_, index) => index + 1).flatMap((position) =>
    slotsOf(entries, position).flatMap(wildcardsIn),
  );
