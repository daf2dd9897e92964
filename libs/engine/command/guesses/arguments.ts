/** Finds the verbs among the subcommands and long options of a program or a script. */
import type { Word } from '../invocation.js';
import { nameSet } from '../name-lists.js';
import { isStrengthener, isSuggestion, partsOf, readPhrase, termsOf, type Setting, type Suggestion } from './phrase.js';

export interface Found {
  readonly suggestion: Suggestion;
  /** The words that hold its terms. */
  readonly words: readonly Word[];
}

export const MOST_ARGUMENTS = 48;
const MOST_SUBCOMMANDS = 4;

/** Any other option may take the next word as its value. */
const SWITCH =
  /^(?:-[yvq]+|--(?:no-.*|force|yes|verbose|quiet|silent|debug|json|all|global|system|insecure|release|)|.*=.*)$/s;
/** `-f` is as often `--file` as `--force`, but no file has one of these names. */
const AFTER_FORCE = /^-[yvq]*f[yvq]* (?:destroy|delete|wipe|erase|nuke|purge|teardown|terminate|drop|reset)$/;
const NAMES_OPERATION = /^--(?:action|operation|op|command|cmd)(?:=|$)/;
const FIRST_SUBCOMMAND = /^[a-z][\w:-]{0,63}$/i;
/** Further on, a word in snake case is far likelier a name. */
const SUBCOMMAND = /^[a-z][a-z\d:-]{0,63}$/i;
const LONG_OPTION = /^(?:--?|\/)([a-z][a-z-]{3,40})(?:=(?!(?:false|0|no|none|never)$)|$)/i;
/** Any other word with a leading slash may be a folder or a route. */
const WINDOWS_SWITCH = /^\/(?:delete|erase|wipe|purge)$/i;
const STRENGTHENING_OPTIONS = nameSet('--force --all --hard --permanent --prod --production --auto-approve');

export const isOption = ({ text }: Word): boolean => text[0] === '-';

/** The words that are neither an option nor, perhaps, an option's value. */
export const operandsOf = (args: readonly Word[]): Word[] =>
  args.filter((word, at) => {
    const previous = args[at - 1];
    if (isOption(word)) return false;
    if (!previous || !isOption(previous)) return true;
    return (
      SWITCH.test(previous.text) ||
      NAMES_OPERATION.test(previous.text) ||
      AFTER_FORCE.test(`${previous.text} ${word.text}`)
    );
  });

export const strengthenerIn = (args: readonly Word[]): Word | undefined =>
  args.find(({ text }) => STRENGTHENING_OPTIONS.has(text));

function subcommandParts({ text, known }: Word, at: number): string[][] {
  if (text[0] === '-') return partsOf(text.slice(text.indexOf('=') + 1));
  // A file, an address or a sentence still takes its place between a noun and a verb.
  return known && (at === 0 ? FIRST_SUBCOMMAND : SUBCOMMAND).test(text) ? partsOf(text) : [[]];
}

/** `harmless` if they have a verb that is no harm, which then speaks for the program's name too. */
export function readArguments(args: readonly Word[], setting: Setting = {}): Found | 'harmless' | undefined {
  const strengthener = strengthenerIn(args);
  const within = { ...setting, strengthened: setting.strengthened === true || strengthener !== undefined };
  const operations = args.filter(({ text }) => text.includes('=') && NAMES_OPERATION.test(text));
  const subcommands = [...operations, ...operandsOf(args)].slice(0, MOST_SUBCOMMANDS);
  const reading = readPhrase(subcommands.flatMap(subcommandParts), within);
  if (isSuggestion(reading)) {
    const holds = (word: Word, test: (term: string) => boolean) => subcommandParts(word, 0).flat().some(test);
    const words = reading.terms.flatMap((term) => subcommands.find((word) => holds(word, (one) => one === term)) ?? []);
    const strong = reading.needsStrength && (strengthener ?? subcommands.find((word) => holds(word, isStrengthener)));
    return { suggestion: reading, words: [...new Set(strong ? [...words, strong] : words)] };
  }
  for (const word of args) {
    const suggestion = readOption(word, reading === undefined ? within : {});
    if (suggestion && (reading !== 'reads' || suggestion.harm.category === 'credentials'))
      return { suggestion, words: suggestion.needsStrength && strengthener ? [word, strengthener] : [word] };
  }
  return reading && 'harmless';
}

/** An option is a verb only if it starts with one: `--delete-all` is, and `--on-delete` is not. */
function readOption({ text }: Word, setting: Setting): Suggestion | undefined {
  const name = LONG_OPTION.exec(text)?.[1];
  if (name === undefined || (text[0] === '/' && !WINDOWS_SWITCH.test(text))) return undefined;
  const terms = termsOf(name);
  // It turns a feature off for this run only.
  if (terms[0] === 'disable') return undefined;
  const reading = readPhrase([terms], { ...setting, isOption: true });
  const first = terms.find((term) => !isStrengthener(term));
  return isSuggestion(reading) && reading.terms[0] === first ? reading : undefined;
}
