/** What the evaluator needs to be told about a scripting language. */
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
export type CallHandler = (call: Call, script: ScriptEffects) => Value | void;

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
  /** Functions that matter. A script that names none of them, and has none of the `hints`, is not read. */
  readonly effects: Library;
  readonly hints?: RegExp;
  /** Functions that only compute. */
  readonly functions: Library;
  readonly constants: Readonly<Record<string, Value>>;
  /** Reads the import that starts at this token, if one does, and returns where it ends. */
  imports?(tokens: readonly Token[], at: number, bindings: Bindings): number | undefined;
}

export interface LibraryIndex {
  readonly handlers: ReadonlyMap<string, CallHandler>;
  readonly constants: ReadonlyMap<string, Value>;
  readonly mentions: RegExp;
}

const indexes = new Map<ScriptLanguage, LibraryIndex>();

/** A language's tables, indexed on first use. */
export function libraryOf(language: ScriptLanguage): LibraryIndex {
  let library = indexes.get(language);
  if (!library) {
    const effects = nameMap(language.effects);
    const lastNames = new Set([...effects.keys()].map((name) => /\w*(?=\W*$)/.exec(name)?.[0]).filter(Boolean));
    const hints = language.hints ? `|${language.hints.source}` : '';
    library = {
      handlers: new Map([...nameMap(language.functions), ...effects]),
      constants: nameMap(language.constants),
      mentions: new RegExp(`\\b(?:${[...lastNames].join('|')})\\b${hints}`),
    };
    indexes.set(language, library);
  }
  return library;
}
