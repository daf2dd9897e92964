/** Reads PowerShell: every command of every branch, block and subexpression becomes an invocation. */
import { literal, type Word } from '../invocation.js';
import type { Analyser, Reader, Source } from '../reader.js';
import { followPrintedValue } from '../shown-secrets.js';
import { commandFor, resultOf } from './dotnet.js';
import type { Argument } from './parameters.js';
import { Parser } from './parser.js';
import { Session } from './session.js';
import { blockOf, ParseError, type Command, type Expression, type Statement } from './syntax.js';
import { concatenated, derived, joined, known, nothing, operate, single, textOf, union, type Value } from './values.js';

type Node<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;

const PRINTED = new Set<Expression['kind'] | undefined>(['command', 'variable', 'text', 'access']);
const pathProperty = /^(?:fullname|path|pspath|source|currentuser\w+|allusers\w+)$/;
const remoteParameter = /^-(?:co(?:m\w*)?|cn|session|hostname|vmname|containerid)$/i;

export const readPowerShell: Reader = (source, analyser) => {
  const parser = new Parser(source.text);
  const walker = new Walker(source, analyser);
  try {
    for (let statement; (statement = parser.next());) {
      const { words } = walker.statement(statement);
      // The condition of an `if` or a loop is read as a statement in brackets, and is not printed.
      const last = statement.kind === 'pipeline' ? statement.elements.at(-1)?.kind : undefined;
      if (PRINTED.has(last)) followPrintedValue(words, source, analyser);
    }
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    analyser.syntaxError(source, error.message, walker.session.lineAt(error.offset));
  }
};

class Walker {
  readonly session: Session;
  private blocks = 0;

  constructor(
    private readonly source: Source,
    private readonly analyser: Analyser,
  ) {
    this.session = new Session(source, analyser);
  }

  statement(statement: Statement): Value {
    if (statement.kind === 'pipeline') {
      let piped: Value | undefined;
      for (const element of statement.elements) {
        piped = element.kind === 'command' ? this.command(element, piped) : this.value(element);
      }
      return piped ?? nothing;
    }
    const value = this.statement(statement.value);
    const target = statement.target.kind === 'type' ? statement.target.operand : statement.target;
    if (target?.kind === 'variable') {
      const assigned = statement.appends ? operate('+', this.session.get(target.name), value) : value;
      this.session.set(target.name, assigned, this.blocks > 0 && !statement.appends);
    } else {
      this.value(statement.target);
    }
    return value;
  }

  private value(expression: Expression): Value {
    this.analyser.spend(4);
    switch (expression.kind) {
      case 'text':
        return concatenated(
          expression.parts.map((part) => (typeof part === 'string' ? known(part) : this.value(part))),
        );
      case 'variable':
        return this.session.get(expression.name);
      case 'group':
        return this.body(expression.body);
      case 'block':
        this.blocks++;
        this.body(expression.body);
        this.blocks--;
        return { ...known('{…}'), block: true };
      case 'branches':
        return this.branches(expression);
      case 'list':
        return union(expression.items.map((item) => this.value(item)));
      case 'table': {
        const entries = new Map(
          expression.entries.map(([key, value]) => [
            textOf(this.value(key))?.toLowerCase() ?? '',
            this.statement(value),
          ]),
        );
        return { ...derived([...entries.values()], '@{…}'), entries };
      }
      case 'type':
        return this.cast(expression);
      case 'access':
        return this.access(expression);
      case 'operation':
        return expression.rest.reduce(
          (left, [operator, right]) => this.charged(operate(operator, left, this.value(right))),
          this.value(expression.first),
        );
      case 'command':
        return this.command(expression);
    }
  }

  private branches({ parts }: Node<'branches'>): Value {
    const results: Value[] = [];
    this.blocks++;
    for (const part of parts) {
      const block = blockOf(part);
      if (block) results.push(this.body(block));
      else this.statement(part);
    }
    this.blocks--;
    return union(results);
  }

  private charged(value: Value): Value {
    for (const { text } of value.words) this.analyser.spend(4 + text.length);
    return value;
  }

  private body(statements: readonly Statement[]): Value {
    return this.analyser.nested(() => union(statements.map((statement) => this.statement(statement))));
  }

  private cast({ name, operand }: Node<'type'>): Value {
    this.session.names(name);
    if (!operand) return { ...derived([], `[${name}]`), type: name };
    const value = this.value(operand);
    if (name !== 'char' && name !== 'char[]') return value;
    return {
      words: value.words.map((word) =>
        Number(word.text) > 0 ? literal(String.fromCharCode(Number(word.text))) : word,
      ),
    };
  }

  private access(access: Node<'access'>): Value {
    let target = this.value(access.target);
    for (const step of access.steps) {
      const key = textOf(this.value(step.key))?.toLowerCase();
      if (step.args) {
        this.session.set('_', target);
        const call = { target, method: key ?? '', args: step.args.map((arg) => this.value(arg)) };
        const [name, ...args]: readonly Argument[] =
          key === undefined ? derived([], '$method').words : (commandFor(call) ?? []);
        const result = name
          ? this.session.run(name, args, access, args.some((arg) => arg.isValue) ? undefined : target)
          : this.charged(resultOf(call));
        target = name?.text === 'invoke-expression' ? { ...result, block: true } : result;
      } else {
        const element = step.indexes ? target.words.at(Number(key ?? Infinity)) : undefined;
        const same = key !== undefined && pathProperty.test(key) && !target.entries;
        target =
          target.entries?.get(key ?? '') ??
          (same ? target : element && target.words.length > 1 ? single(element) : derived([target]));
      }
    }
    return target;
  }

  private command(command: Command, piped?: Value): Value {
    const { session } = this;
    if (piped) for (const name of ['_', 'psitem', 'input']) session.set(name, piped);
    const callee = this.value(command.name);
    const program = callee.words[0] && session.programOf(callee.words[0], []);
    const startsShell = program === 'powershell' || program === 'pwsh';

    const { cwd, remote } = session;
    const elsewhere = program === 'invoke-command' && command.args.some(namesComputer);
    if (elsewhere) Object.assign(session, { cwd: undefined, remote: true });
    const args = command.args.flatMap((arg) =>
      startsShell && arg.kind === 'block'
        ? literal(this.source.text.slice(arg.start + 1, arg.end - 1))
        : this.argument(arg),
    );
    if (elsewhere) Object.assign(session, { cwd, remote });

    const targets = command.redirects.map((target) => joined(this.value(target).words, ' '));
    if (callee.block)
      return targets.length > 0
        ? session.run(literal('Out-Null'), [], command, piped, targets)
        : derived([piped ?? callee]);
    return union(callee.words.map((name) => session.run(name, args, command, piped, targets)));
  }

  private argument(expression: Expression): Argument[] {
    const value = this.value(expression);
    if (expression.kind === 'variable' && expression.splat) {
      if (!value.entries) return [...value.words];
      return [...value.entries].flatMap(([name, entry]) => {
        const flag = /^\$(?:true|false)$/.exec(textOf(entry) ?? '')?.[0];
        return flag ? [literal(`-${name}:${flag}`)] : [literal(`-${name}:`), ...asArguments(entry.words, true)];
      });
    }
    const first = expression.kind === 'list' ? expression.items[0] : expression;
    return asArguments(value.words, !(first?.kind === 'text' && first.bare));
  }
}

const namesComputer = (arg: Expression) =>
  arg.kind === 'text' && typeof arg.parts[0] === 'string' && remoteParameter.test(arg.parts[0]);

const asArguments = (words: readonly Word[], isValue: boolean): Argument[] =>
  words.map((word, at) => ({ ...word, glob: /[*?]/.test(word.text), isValue, continues: at > 0 }));
