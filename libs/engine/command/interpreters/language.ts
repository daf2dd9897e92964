/** What the evaluator needs to be told about a scripting language. */
import { compiledOnce } from '../../compiled-once.js';
import { nameMap } from '../name-lists.js';
import type { Language } from '../program.js';
import type { Syntax, Token } from './lexer.js';
import type { ScriptEffects } from './script-effects.js';
import type { Value } from './values.js';

export interface Call {
  readonly args: readonly Value[];
  /** Keyword arguments, and the entries of an options object. */
  readonly named: ReadonlyMap<string, Value>;
  readonly receiver?: Value;
}

/** What a library function does. It may say what it returns. */
export interface CallHandler {
  (call: Call, script: ScriptEffects): Value | void;
  /** It does nothing in a script that holds none of these. */
  readonly needs?: readonly RegExp[];
}

export const needing = (needs: readonly RegExp[] | undefined, handler: CallHandler): CallHandler =>
  Object.assign((call: Call, script: ScriptEffects) => handler(call, script), { needs });

/** Keys are lists of full names, such as `os.system os.popen`; `.rmtree` is that name on anything, or alone. */
export type Library = Readonly<Record<string, CallHandler>>;

export interface Bindings {
  bind(name: string, value: Value): void;
  /** Makes every member of a module known by its bare name. */
  open(module: string): void;
}

export interface ScriptLanguage {
  /** The language in which its `eval` reads text. */
  readonly name: Language;
  readonly syntax: Syntax;
  /** The symbols that reach a member, and the one that joins strings. */
  readonly members: readonly string[];
  readonly concatenation: '+' | '.';
  /** Calls need no parentheses. */
  readonly bareCalls?: boolean;
  /** Arguments may be given as `name=value`. */
  readonly keywords?: boolean;
  /** Functions that matter. A script that names none of them, and has none of the `hints`, is not read. Most hooks never need the table. */
  effects(): Library;
  readonly hints?: RegExp;
  /** But for its `hints`, a script cannot reach `a.b` without naming `a`. */
  readonly namesModules?: boolean;
  /** Functions that only compute. */
  readonly functions: Library;
  readonly constants: Readonly<Record<string, Value>>;
  /** Reads the import that starts at this token, if one does, and returns where it ends. */
  imports?(tokens: readonly Token[], at: number, bindings: Bindings): number | undefined;
}

export interface LibraryIndex {
  readonly handlers: ReadonlyMap<string, CallHandler>;
  readonly constants: ReadonlyMap<string, Value>;
  /** Whether the script names a function that can matter in it. */
  mayMatter(text: string): boolean;
}

const indexes = new Map<ScriptLanguage, LibraryIndex>();

/** A language's tables, indexed on first use. */
export function libraryOf(language: ScriptLanguage): LibraryIndex {
  let library = indexes.get(language);
  if (!library) {
    const effects = nameMap(language.effects());
    library = {
      handlers: new Map([...nameMap(language.functions), ...effects]),
      constants: nameMap(language.constants),
      mayMatter: searchFor(effects, language),
    };
    indexes.set(language, library);
  }
  return library;
}

function searchFor(effects: ReadonlyMap<string, CallHandler>, { hints, namesModules }: ScriptLanguage) {
  const needsByName = new Map<string, Set<RegExp>>();
  const anything = /^/;
  const moduleNamed = compiledOnce((module) => new RegExp(`\\b${module}\\b`));
  for (const [fullName, handler] of effects) {
    const [name = ''] = /\w*(?=\W*$)/.exec(fullName) ?? [];
    const module = namesModules ? /^\w+(?=\.)/.exec(fullName)?.[0] : undefined;
    const needs = module ? [moduleNamed(module)] : (handler.needs ?? [anything]);
    if (name) needsByName.set(name, new Set([...(needsByName.get(name) ?? []), ...needs]));
  }
  const names = new RegExp(`\\b(?:${[...needsByName.keys()].join('|')})\\b${hints ? `|${hints.source}` : ''}`, 'g');
  return (text: string): boolean => {
    const needs = new Set(
      [...new Set(text.match(names))].flatMap((name) => [...(needsByName.get(name) ?? [anything])]),
    );
    return [...needs].some((pattern) => pattern.test(text));
  };
}
