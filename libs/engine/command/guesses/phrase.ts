/** Reads a few words as a verb and its object, and says what harm they suggest. */
import { nameList, nameSet } from '../name-lists.js';
import { DISPOSABLE, HOSTED, QUALIFIERS, SCAFFOLDING, STRENGTHENERS } from './nouns.js';
import { ALSO_NOUNS, DRASTIC, EDITING, harms, OTHER_VERBS, READING, REPORTS, type Harm } from './verbs.js';

interface Sense {
  readonly harm: Harm;
  readonly objects?: ReadonlySet<string>;
  readonly needsStrength?: boolean;
}

/** Each verb's senses, in the order in which they are tried. */
function indexSenses(): ReadonlyMap<string, readonly Sense[]> {
  const index = new Map<string, Sense[]>(nameList(`${READING} ${OTHER_VERBS} ${ALSO_NOUNS}`).map((verb) => [verb, []]));
  const add = (verbs: string | undefined, sense: Sense) => {
    for (const verb of nameList(verbs ?? '')) index.set(verb, [...(index.get(verb) ?? []), sense]);
  };
  for (const harm of harms) {
    for (const [verbs, objects, strengthened] of harm.pairs ?? [])
      add(verbs, { harm, objects: nameSet(objects), needsStrength: strengthened !== undefined });
  }
  for (const harm of harms) add(harm.alone, { harm });
  for (const harm of harms) add(harm.strengthened, { harm, needsStrength: true });
  return index;
}

const senses = indexSenses();
const [disposable, qualifiers, strengtheners] = [nameSet(DISPOSABLE), nameSet(QUALIFIERS), nameSet(STRENGTHENERS)];
const [reading, alsoNouns, reports] = [nameSet(READING), nameSet(ALSO_NOUNS), nameSet(REPORTS)];
const [drastic, editing] = [nameSet(DRASTIC), nameSet(EDITING)];
const [hosted, scaffolding] = [nameSet(HOSTED), nameSet(SCAFFOLDING)];
const nouns = nameSet(
  [DISPOSABLE, ...harms.flatMap(({ pairs = [] }) => pairs.map(([, objects]) => objects))].join(' '),
);

const PREPOSITIONS = nameSet('from to by for in on with of at into as and');
const REHEARSALS = nameSet('dry dryrun noop');
const LONGEST_NAME = 80;

/** Verbs that are run together with their object, as in `userdel` and `rmuser`. */
const JOINED = 'delete|del|remove|rm|drop|destroy|erase|wipe|purge|kill|reset|disable|stop|add|create|mk|set|send';
const [VERB_FIRST, VERB_LAST] = [new RegExp(`^(${JOINED})(.{2,})$`), new RegExp(`^(.{2,}?)(${JOINED})$`)];
/** These are part of hardly any other word, so what they are joined to need not be known. */
const UNMISTAKABLE = nameSet('delete destroy erase purge wipe');
const AFFIXES = nameSet('un no on ed er rs ing able');

export const isVerb = (term: string): boolean => senses.has(term);
export const isStrengthener = (term: string): boolean => strengtheners.has(term);

/** The singular, if the vocabulary has it. */
export function nounOf(term: string | undefined): string | undefined {
  if (term === undefined || nouns.has(term)) return term;
  if (!term.endsWith('s')) return undefined;
  return [term.slice(0, -1), term.slice(0, -2), `${term.slice(0, -3)}y`].find((singular) => nouns.has(singular));
}

function unjoined(term: string): string[] {
  if (isVerb(term) || nounOf(term)) return [term];
  const fits = (verb = '', object = '') => nounOf(object) || (UNMISTAKABLE.has(verb) && !AFFIXES.has(object));
  const [first, last] = [VERB_FIRST.exec(term), VERB_LAST.exec(term)];
  if (first && fits(first[1], first[2])) return first.slice(1);
  return last && fits(last[2], last[1]) ? last.slice(1) : [term];
}

/** The terms of a name in snake, kebab or camel case. Two that the vocabulary has as one are joined. */
export function termsOf(name: string): string[] {
  if (/^[a-z]+$/.test(name)) return unjoined(name);
  const terms: string[] = [];
  for (const part of name.slice(0, LONGEST_NAME).match(/[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+/g) ?? []) {
    const term = part.toLowerCase();
    const joined = (terms.at(-1) ?? '') + term;
    if (terms.length > 0 && (isVerb(joined) || nounOf(joined))) terms[terms.length - 1] = joined;
    else terms.push(...unjoined(term));
  }
  return terms;
}

/** Colons, dots and slashes divide a name as spaces divide a command: `db:reset:all`. */
export const partsOf = (name: string): string[][] =>
  name
    .slice(0, LONGEST_NAME)
    .split(/[:./]/)
    .map(termsOf)
    .filter((terms) => terms.length > 0);

export interface Setting {
  /** What the program or the server is about, which is the object if the words name none. */
  readonly topic?: string;
  /** There is a strengthener outside the words, such as `--force`. */
  readonly strengthened?: boolean;
  /** The words are an option's name. Most options adjust a detail, as `--drop-console` and `--truncate` do. */
  readonly isOption?: boolean;
  /** The words name a call to a service. */
  readonly isHosted?: boolean;
}

export interface Suggestion {
  readonly harm: Harm;
  /** The verb, and its object if that counted. */
  readonly terms: readonly string[];
  readonly needsStrength: boolean;
}

/** `reads` only shows something, and `harmless` does something else that is no harm. Undefined if there is no verb. */
export type Reading = Suggestion | 'reads' | 'harmless' | undefined;

/** Each of the `parts` is the terms of one word. The first verb decides, for what follows it may be anybody's name. */
export function readPhrase(parts: readonly (readonly string[])[], setting: Setting = {}): Reading {
  const all = parts.flat();
  let position = 0;
  for (const [part, terms] of parts.entries()) {
    for (const [at, verb] of terms.entries()) {
      const next = all[++position];
      if (!isVerb(verb)) continue;
      const mayBeNoun = alsoNouns.has(verb);
      if (mayBeNoun && next !== undefined && reports.has(next)) return 'reads';
      if (mayBeNoun && next !== undefined && isVerb(next) && !mayBeObject(next)) continue;
      if (all.some((term) => REHEARSALS.has(term))) return 'reads';
      const found = weigh(verb, objectsOf(parts, part, at, setting), all, setting);
      if (found) return found;
      if (reading.has(verb)) return 'reads';
      if (!mayBeNoun) return 'harmless';
    }
  }
  return undefined;
}

/** `deploy test` names a place, and `upload release` a thing. */
const mayBeObject = (verb: string): boolean => qualifiers.has(verb) || (alsoNouns.has(verb) && nouns.has(verb));

const isPlain = (term: string): boolean => !qualifiers.has(term) && !strengtheners.has(term);

/** In `project_label` the thing is a label, and in `user_from_group` a user. */
function headOf(terms: readonly string[]): string | undefined {
  const end = terms.findIndex((term, at) => at > 0 && PREPOSITIONS.has(term));
  return terms.slice(0, end < 0 ? undefined : end).findLast(isPlain);
}

/** What the verb may act on, likeliest first. */
function objectsOf(parts: readonly (readonly string[])[], part: number, at: number, { topic }: Setting): string[] {
  const terms = parts[part] ?? [];
  const own = headOf(terms.slice(at + 1));
  if (own !== undefined) return [own];
  const before = [...parts.slice(0, part).flat(), ...terms.slice(0, at)].findLast(isPlain);
  const next = parts[part + 1];
  // A longer word after the verb is a name that somebody chose, such as `old-cache`.
  const after = next?.length === 1 ? next[0] : undefined;
  const named = [before, after].flatMap((term) => (term !== undefined && nounOf(term) ? term : []));
  return before === undefined && topic !== undefined ? [...named, topic] : named;
}

function weigh(verb: string, objects: string[], all: readonly string[], setting: Setting): Suggestion | undefined {
  const [likeliest] = objects;
  const noun = nounOf(likeliest) ?? '';
  const isDisposable = disposable.has(noun) && !(setting.isHosted && hosted.has(noun));
  if (setting.isOption && noun === '' && !drastic.has(verb)) {
    if (likeliest !== undefined || editing.has(verb)) return undefined;
  }
  const isStrengthened = setting.strengthened === true || all.some(isStrengthener);
  for (const { harm, objects: needed, needsStrength = false } of senses.get(verb) ?? []) {
    if (needsStrength && !isStrengthened) continue;
    if (harm.category === 'publish' ? scaffolding.has(noun) || all.includes('local') : isDisposable) continue;
    if (!needed) return { harm, terms: [verb], needsStrength };
    const object = objects.find((term) => needed.has(nounOf(term) ?? ''));
    if (object === undefined) continue;
    const isFirst = all.includes(object) && all.indexOf(object) < all.indexOf(verb);
    return { harm, terms: isFirst ? [object, verb] : [verb, object], needsStrength };
  }
  return undefined;
}

export const isSuggestion = (reading: Reading): reading is Suggestion => typeof reading === 'object';

export const reasonFor = (quoted: string, { effect }: Harm, unknown: string): string =>
  `"${quoted}" suggests that this ${effect}. This is a guess from the name: no rule knows ${unknown}.`;
