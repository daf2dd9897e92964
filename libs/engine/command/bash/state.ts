/** The variables, directory, functions and aliases of one shell process. */
import type { Function as FunctionNode } from 'unbash';
import { literal, unknown, type Word } from '../invocation.js';
import { nameSet } from '../name-lists.js';
import { resolvePath } from '../paths.js';
import type { Analyser, Source } from '../reader.js';
import { Scope } from './scope.js';
import type { ScriptText } from './script-text.js';
import type { Value } from './values.js';

export interface Definition {
  readonly node: FunctionNode;
  readonly script: ScriptText;
  called: boolean;
}

/** Names in the scope that no variable can have. */
export const Slot = {
  directory: '.',
  previousDirectory: '-.',
  directoryStack: '+.',
  positional: '@',
  function: (name: string) => `${name}()`,
  alias: (name: string) => `alias ${name}`,
  descriptor: (number: string | number) => `&${number}`,
  reference: (name: string) => `->${name}`,
  key: (name: string, key: string) => `${name}[${key}]`,
} as const;

/** Exported in nearly every shell, so that a plain assignment reaches the programs started later. */
const USUALLY_EXPORTED = nameSet('PATH HOME PAGER EDITOR LD_LIBRARY_PATH LD_PRELOAD PROMPT_COMMAND PS4');
const HOME: Value = [literal('~')];
const IFS: Value = [literal(' \t\n')];

export class ShellState {
  readonly scope: Scope;
  /** A function's slot holds its place in this list. */
  readonly definitions: Definition[] = [];
  hasAliases = false;
  hasReferences = false;
  exportsAll = false;
  private constants: Set<string> | undefined;
  private exported: Set<string> | undefined;
  private environment: { version: number; variables: ReadonlyMap<string, Word> } | undefined;

  constructor(
    private readonly source: Source,
    private readonly analyser: Analyser,
  ) {
    this.scope = new Scope(analyser.budget);
    if (source.args) {
      this.scope.set('0', source.args.slice(0, 1));
      if (source.args.length > 1) this.scope.set(Slot.positional, source.args.slice(1));
    }
  }

  get cwd(): string | undefined {
    return this.scope.get(Slot.directory)?.[0]?.text ?? this.source.cwd;
  }

  changeDirectory(target: Word): void {
    const { cwd } = this;
    const path = resolvePath(target.text, cwd);
    this.analyser.spend(path.length);
    this.scope.set(Slot.previousDirectory, [literal(cwd ?? '.')]);
    this.scope.set(Slot.directory, [literal(path)]);
  }

  /** `undefined` when the command does not tell. */
  get(name: string): Value | undefined {
    const value = this.scope.get(this.dereference(name));
    if (value) return value;
    const inherited = this.source.env.get(name);
    if (inherited) return [inherited];
    if (name === 'HOME') return HOME;
    if (name === 'IFS') return IFS;
    const cwd = name === 'PWD' ? this.cwd : undefined;
    return cwd !== undefined && /^[/~]/.test(cwd) ? [{ text: cwd, known: !cwd.includes('$') }] : undefined;
  }

  set(name: string, value: Value): void {
    const assign = () => this.scope.set(this.dereference(name), value);
    if (this.constants?.has(name)) this.scope.maybe(assign);
    else assign();
    if (this.exportsAll || USUALLY_EXPORTED.has(name) || this.source.env.has(name)) this.export(name);
  }

  setEither(name: string, words: readonly Word[]): void {
    this.scope.either(words.map((word) => () => this.set(name, [word])));
  }

  /** A test has shown that the variable or positional parameter does not hold this text. */
  ruleOut(name: string, text: string): void {
    const kept = this.valuesOtherThan(name, text);
    if (kept) this.scope.replace(/^\d/.test(name) ? Slot.positional : name, kept);
  }

  /** Nothing if it cannot hold the text anyway. */
  valuesOtherThan(name: string, text: string): (Value | undefined)[] | undefined {
    const position = Number(name);
    const all = this.scope.all(position ? Slot.positional : name);
    const kept = all.filter((value) => !value || (value[position ? position - 1 : 0]?.text ?? '') !== text);
    return kept.length < all.length && !this.hasReferences && position !== 0 ? kept : undefined;
  }

  /** Later assignments may fail. */
  protect(name: string): void {
    (this.constants ??= new Set()).add(name);
  }

  forget(name: string, from?: Word['from']): void {
    this.set(name, [unknown(`$${name}`, from)]);
  }

  export(name: string): void {
    (this.exported ??= new Set()).add(name);
    this.environment = undefined;
  }

  /** What a program started now would get. */
  get env(): ReadonlyMap<string, Word> {
    const { exported, scope } = this;
    if (!exported) return this.source.env;
    if (this.environment?.version !== scope.version) {
      const variables = new Map(this.source.env);
      this.analyser.spend(4 * (variables.size + exported.size));
      for (const name of exported) {
        const values = scope.all(name);
        const value = values.findLast((candidate) => candidate?.length)?.[0];
        if (value) variables.set(name, values.length === 1 ? value : { ...value, known: false });
        else if (values[0]) variables.delete(name);
      }
      this.environment = { version: scope.version, variables };
    }
    return this.environment.variables;
  }

  define(definition: Definition): void {
    this.scope.set(Slot.function(definition.node.name.value), [literal(String(this.definitions.push(definition) - 1))]);
  }

  function(name: string): Definition | undefined {
    if (this.definitions.length === 0) return undefined;
    return this.definitions[Number(this.scope.get(Slot.function(name))?.[0]?.text)];
  }

  /** Whether the name may be a function or an alias. */
  isRedefined(name: string): boolean {
    if (this.definitions.length === 0 && !this.hasAliases) return false;
    return [Slot.function(name), Slot.alias(name)].some((slot) => this.scope.all(slot).some(Boolean));
  }

  /** The function that the name runs on every way here. */
  onlyFunction(name: string): Definition | undefined {
    const isCertain =
      this.scope.all(Slot.function(name)).length === 1 && !this.scope.all(Slot.alias(name)).some(Boolean);
    return isCertain ? this.function(name) : undefined;
  }

  /** Takes over the functions that a parent shell passed on with `export -f`. */
  inheritFunctions(parent: ShellState): void {
    this.analyser.spend(parent.definitions.length);
    for (const definition of parent.definitions) {
      if (parent.exported?.has(Slot.function(definition.node.name.value))) this.define(definition);
    }
  }

  private dereference(name: string): string {
    return (this.hasReferences && this.scope.get(Slot.reference(name))?.[0]?.text) || name;
  }
}
