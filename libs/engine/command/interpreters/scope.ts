/** The names of a script, all in one scope: its variables, imports, loop variables and parameters. */
import type { Word } from '../invocation.js';
import { nameSet } from '../name-lists.js';
import { commaSeparated } from './declarations.js';
import type { Bindings, Call, LibraryIndex } from './language.js';
import type { Token } from './lexer.js';
import {
  derived,
  elementOf,
  extend,
  home,
  list,
  memberOf,
  oneOf,
  parentOf,
  reference,
  unknown,
  type Value,
} from './values.js';

const branches = nameSet('if elif elsif else unless except catch');
/** The statements after such a keyword that are taken to depend on it. */
const branchLength = 3;
const maxRecordedCalls = 64;

export class Scope implements Bindings {
  private readonly variables = new Map<string, Value>();
  private readonly modules = new Set<string>();
  private readonly functions = new Set<string>();
  private readonly calls = new Map<string, Call[]>();
  /** Statements since the last `if` or `else`. */
  private sinceBranch = Infinity;
  /** An element of the list, or the value of the promise, whose method was named last: its callback gets it. */
  private element: Value | undefined;

  /** `earlier` is the scope of a first reading, whose calls give this one's parameters their values. */
  constructor(
    private readonly library: LibraryIndex,
    private readonly args: readonly Word[] | undefined,
    private readonly earlier?: Scope,
  ) {}

  /** Whether the script calls functions of its own, so that a second reading would know more. */
  get callsItself(): boolean {
    return [...this.functions].some((name) => this.calls.has(name));
  }

  bind(name: string, value: Value): void {
    this.variables.set(name, value);
  }

  open(module: string): void {
    if (this.modules.size < 32) this.modules.add(module);
  }

  lookUp(name: string): Value {
    const { handlers } = this.library;
    const bound = this.variables.get(name);
    if (bound) return this.constant(bound.name ?? '') ?? bound;
    for (const module of this.modules) if (handlers.has(`${module}.${name}`)) return reference(`${module}.${name}`);
    return this.constant(name) ?? reference(name);
  }

  member(owner: Value, key: string): Value {
    this.element = key === 'then' ? owner : owner.items || owner.origin === 'tree' ? elementOf(owner) : undefined;
    const entry = owner.entries?.get(key) ?? (key === 'parent' ? parentOf(owner) : undefined);
    if (entry) return entry;
    if (owner.origin === 'environment' && /^[A-Z_\d]+$/.test(key)) return environmentVariable(key);
    if (key === 'default' && owner.name !== undefined) return owner;
    const name = extend(owner.name, `.${key}`);
    return this.constant(name) ?? memberOf(owner, key, name);
  }

  index(owner: Value, key: string | undefined): Value {
    if (owner.choices) return oneOf(owner.choices.map((choice) => this.index(choice, key)));
    if (owner.origin === 'environment') return environmentVariable(key);
    if (owner.items) return owner.items.at(Number(key ?? Infinity)) ?? elementOf(owner);
    return key === undefined ? derived([owner], extend(owner.name, '[]')) : this.member(owner, key);
  }

  /** Binds a name, or each name of `{ a, b: c }` or `[a, b]`. */
  assign(target: Token, value: Value): void {
    if (target.kind === 'name') return this.bind(target.text, value);
    commaSeparated(target.inner ?? []).forEach((part, at) => {
      const [key, alias = key] = part.filter(({ kind }) => kind === 'name');
      if (!key || !alias) return;
      this.bind(alias.text, target.text === '{' ? this.member(value, key.text) : this.index(value, String(at)));
    });
  }

  /** Binds `a, b` to the parts of a value, or a lone name to all of it. */
  unpack(targets: readonly Token[], value: Value): void {
    targets.forEach((target, at) => this.assign(target, targets.length > 1 ? this.index(value, String(at)) : value));
  }

  /** An assignment just after an `if` may not happen, so the text that the variable had stays possible. */
  reassign(target: Token, value: Value): void {
    const earlier = this.sinceBranch <= branchLength ? this.variables.get(target.text) : undefined;
    const stays = earlier && (earlier.choices || earlier.items?.length || (earlier.textual && earlier.text !== ''));
    this.assign(target, stays ? oneOf([earlier, value]) : value);
  }

  passes({ text }: Token): void {
    if (branches.has(text)) this.sinceBranch = 0;
    else if (text === ';') this.sinceBranch++;
  }

  recordCall(name: string, call: Call): void {
    const calls = this.calls.get(name) ?? [];
    if (call.args.length + call.named.size > 0 && calls.length < maxRecordedCalls)
      this.calls.set(name, calls.concat(call));
  }

  /** Reads `def name(a)`, `function name(a)`, `sub name` or a block's `|a|`, and returns where it ends. */
  declareFunction(tokens: readonly Token[], at: number): number | undefined {
    const [keyword, name, parameters] = [tokens[at]?.text, tokens[at + 1], tokens[at + 2]];
    if (name?.kind !== 'name') return undefined;
    if (keyword === '|' && parameters?.text === '|') {
      this.bind(name.text, this.element ?? unknown(name.text));
      return at + 3;
    }
    if (keyword !== 'def' && keyword !== 'function' && keyword !== 'sub') return undefined;
    if (parameters?.text !== '(') return at + 2;
    this.declareParameters(name.text, parameters.inner ?? []);
    return at + 3;
  }

  /** Reads `a =>` or `(a, b) =>`, and returns where it ends. */
  declareArrow(tokens: readonly Token[], at: number, name: Token | undefined): number | undefined {
    const head = tokens[at];
    if (!head || tokens[at + 1]?.text !== '=>') return undefined;
    this.declareParameters(name?.text, head.inner ?? [head]);
    return at + 2;
  }

  private constant(name: string): Value | undefined {
    const value = this.library.constants.get(name);
    if (value?.name !== 'argv' || !this.args || this.args.length > maxRecordedCalls) return value;
    return list(this.args.map(({ text, known }) => (known ? { text, known, textual: true } : { ...value, text })));
  }

  private declareParameters(owner: string | undefined, parameters: readonly Token[]): void {
    if (owner !== undefined) this.functions.add(owner);
    const calls = owner === undefined ? [] : (this.earlier?.calls.get(owner) ?? []);
    const listed = commaSeparated(parameters).filter(([first]) => first?.text !== 'self' && first?.text !== 'cls');
    listed.forEach(([first, second], at) => {
      const gathers = first?.text === '*' || first?.text === '...';
      const parameter = gathers ? second : first;
      if (!parameter || parameter.kind === 'symbol') return;
      const given = calls.map(({ args, named }) =>
        gathers ? list(args.slice(at)) : (args[at] ?? named.get(parameter.text) ?? unknown(parameter.text)),
      );
      const element = owner === undefined && at === 0 ? this.element : undefined;
      this.assign(parameter, given.length > 0 ? oneOf(given) : (element ?? unknown(parameter.text)));
    });
  }
}

export const environmentVariable = (key: string | undefined): Value =>
  key === 'HOME' || key === 'USERPROFILE' ? home : { ...unknown(key), origin: 'outside' };
