/**
 * Parses PowerShell. Keywords of control flow are skipped and their conditions and blocks read as statements in a row,
 * since every branch is judged.
 */
import { LimitReached, limits } from '../limits.js';
import { Scanner } from './scanner.js';
import { blockOf, plain, type Command, type Expression, type Statement, type Step } from './syntax.js';

const keyword =
  /(?:if|elseif|else|while|do|until|for|try|catch|finally|trap|begin|process|end|dynamicparam|param|return|throw|exit|break|continue)(?![\w.\\/-])|:\w+|(?:function|filter|class|workflow)\s+[\w:.-]+(?:\s*:\s*[\w.]+)?|using\s+(?:namespace|module|assembly)\s.*|enum\s+\w+\s*\{[^{}]*\}/iy;
const loopHead = /foreach\s*\(\s*\$(\w+)\s+in\b/iy;
const startsBranches = /(?:if|while|for|foreach)\s*\(|(?:try|do)\s*\{/iy;
const continuesBranches = /(?:elseif|else|catch|finally)(?![\w-])/iy;
const startsExpression =
  /[$@("'\u2018\u2019\u201C\u201D[{!,+\-\u2013]|\d+(?:\.\d+)?(?:[kmgt]b)?(?![\w\\:])|0x[\da-f]+/iy;
const number = /0x[\da-f]+|\d+(?:\.\d+)?(?:[kmgt]b)?/iy;
const binaryOperator = /[-\u2013][a-z]+|\.\.|\?\?(?!=)|[+\-*/%](?![=>])|[?:](?=\s)/iy;
const unaryOperator = /[-\u2013][a-z]+|\+\+|--|[!,+-]/iy;
const redirection = /[1-6*]?>>?(&[12])?/y;
const endsCommand = /[\r\n;|&)}]|$/y;
const empty = plain('');

export class Parser extends Scanner {
  private depth = 0;

  /** The next statement of the whole text, so that those before a syntax error are still judged. */
  next(closer = ''): Statement | undefined {
    for (;;) {
      this.skipLines();
      if (this.char === closer) return undefined;
      if (this.char === '') this.fail(`a "${closer}" is missing`);
      if (this.char === ')' || this.char === '}' || this.sees(/\|(?!\|)/y)) this.fail(`unexpected "${this.char}"`);
      if (!this.take(/;|&&|\|\||&(?=[ \t]*(?:[\r\n;]|$))/y) && !this.take(keyword)) return this.statement();
    }
  }

  protected statements(closer: string): Statement[] {
    return this.nested(() => {
      const statements: Statement[] = [];
      for (let statement; (statement = this.next(closer));) statements.push(statement);
      this.at++;
      return statements;
    });
  }

  private nested<T>(read: () => T): T {
    if (++this.depth > limits.nesting) throw new LimitReached('nesting');
    const result = read();
    this.depth--;
    return result;
  }

  private statement(): Statement {
    const loopVariable = this.take(loopHead)?.[1];
    if (loopVariable) {
      const value = pipeline({ kind: 'group', body: this.statements(')') });
      return { kind: 'assignment', target: { kind: 'variable', name: loopVariable }, appends: false, value };
    }
    if (this.take(/switch(?![\w.-])(?:\s+-\w+)*\s*(?=\()/iy)) return this.switchStatement();

    const elements = [this.element()];
    const operator = this.take(/([+\-*/%]|\?\?)?=/y);
    if (operator && elements[0]) {
      return { kind: 'assignment', target: elements[0], appends: operator[1] === '+', value: this.value() };
    }
    while (this.take(/(?:\r?\n[ \t]*)?\|(?!\|)/y)) {
      this.skipLines();
      if (this.char === '') this.fail('a pipe leads nowhere');
      elements.push(this.element());
    }
    return { kind: 'pipeline', elements };
  }

  /** What follows an `=`. */
  private value(): Statement {
    this.skipLines();
    if (this.sees(startsBranches)) return this.nested(() => this.branches());
    this.take(keyword);
    this.skipLines();
    if (this.sees(endsCommand) && this.char !== '&') this.fail('a value is missing');
    return this.nested(() => this.statement());
  }

  /** A conditional, a loop or a `try` that is used as a value, up to its last block. */
  private branches(): Statement {
    const isDo = this.sees(/do/iy);
    const parts: Statement[] = [];
    for (let end = this.at; ; end = this.at) {
      this.skipLines();
      const last = parts.at(-1);
      if (last && blockOf(last) && !this.sees(isDo ? /(?:while|until)\b/iy : continuesBranches)) {
        this.at = end;
        break;
      }
      this.take(keyword);
      this.skipLines();
      if (this.take(/,/y)) continue;
      parts.push(this.sees(loopHead) ? this.statement() : pipeline(this.primary() ?? this.fail('a block is missing')));
      if (isDo && parts.length === 2) break;
    }
    return pipeline({ kind: 'branches', parts });
  }

  /** The labels of a switch are text, whatever they spell. */
  private switchStatement(): Statement {
    const items = [this.argument()];
    this.skipLines();
    if (!this.take(/\{/y)) this.fail('a switch has no body');
    for (this.skipLines(); !this.take(/\}/y); this.skipLines()) {
      if (!this.take(/;/y)) items.push(this.nested(() => this.argument()));
    }
    return pipeline({ kind: 'list', items });
  }

  private element(): Expression {
    const start = this.at;
    if (this.take(/&|\.(?=[\s($"'{])/y)) this.skipBlanks();
    else if (this.sees(startsExpression)) {
      const expression = this.expression();
      if (!this.sees(redirection)) return expression;
      return this.command(start, plain('Write-Output'), [expression]);
    }
    return this.command(start, this.argument(), []);
  }

  private command(start: number, name: Expression, args: Expression[]): Command {
    const redirects: Expression[] = [];
    let end = this.at;
    for (this.skipBlanks(); !this.sees(endsCommand); this.skipBlanks()) {
      const redirect = this.take(redirection);
      const verbatim = this.take(/--%\s([^\r\n|]*)/y)?.[1];
      const parameter = this.take(/[-\u2013\u2014]\w+:(?=[$("'@])/y)?.[0];
      if (redirect) {
        this.skipBlanks();
        if (!redirect[1]) redirects.push(this.argument());
      } else if (verbatim !== undefined) {
        for (const word of verbatim.match(/(?:"[^"]*"|\S)+/g) ?? []) args.push(plain(word.replaceAll('"', '')));
      } else if (parameter) {
        args.push({ kind: 'text', parts: [parameter, this.argument()], bare: true });
      } else {
        args.push(this.listOf(() => this.argument()));
      }
      end = this.at;
    }
    return { kind: 'command', name, args, redirects, start, end };
  }

  private argument(): Expression {
    const splat = this.take(/@(\w+)(?![^\s;|)}])/y)?.[1];
    if (splat) return { kind: 'variable', name: splat, splat: true };
    if (this.take(/(?=,)/y)) return empty;
    if (this.sees(endsCommand))
      this.fail(this.char === '' ? 'the text ends too early' : `unexpected "${this.char.trim()}"`);
    const start = this.at;
    const value = this.char === '[' ? undefined : this.primary();
    if (!value) return this.bareWord();
    const reached = value.kind === 'block' ? value : this.access(value, start);
    const goesOn = (value.kind === 'variable' || this.text[start] === '$') && !this.sees(/[\s;|&(){},>]|$/y);
    return goesOn ? this.bareWord(reached) : reached;
  }

  private listOf(item: () => Expression): Expression {
    const first = item();
    const items = [first];
    while (this.take(/[ \t]*,/y)) {
      this.skipLines();
      if (!this.sees(endsCommand)) items.push(item());
    }
    return items.length > 1 ? { kind: 'list', items } : first;
  }

  private expression(lists = true): Expression {
    const operand = () => (lists ? this.listOf(() => this.unary()) : this.unary());
    const first = operand();
    const rest: [string, Expression][] = [];
    this.skipBlanks();
    for (let operator; (operator = this.take(binaryOperator)?.[0]); this.skipBlanks()) {
      this.skipLines();
      rest.push([operator.toLowerCase(), operand()]);
    }
    return rest.length > 0 ? { kind: 'operation', first, rest } : first;
  }

  private unary(): Expression {
    const operator = this.take(unaryOperator)?.[0];
    if (operator) {
      this.skipBlanks();
      return { kind: 'operation', first: empty, rest: [[operator.toLowerCase(), this.nested(() => this.unary())]] };
    }
    const start = this.at;
    const digits = this.take(number)?.[0];
    const value = digits ? plain(digits) : this.primary();
    if (!value) this.fail(this.char === '' ? 'the text ends too early' : `unexpected "${this.char.trim()}"`);
    const reached = this.access(value, start);
    this.take(/\+\+|--/y);
    return reached;
  }

  private primary(): Expression | undefined {
    const start = this.at;
    if (this.take(/[$@]?\(/y)) return { kind: 'group', body: this.statements(')') };
    if (this.take(/@\{/y)) return this.nested(() => this.table());
    if (this.take(/\{/y)) return { kind: 'block', body: this.statements('}'), start, end: this.at };
    return this.char === '[' ? this.nested(() => this.type()) : (this.variable() ?? this.string());
  }

  private table(): Expression {
    const entries: [Expression, Statement][] = [];
    for (this.skipLines(); !this.take(/\}/y); this.skipLines()) {
      if (this.take(/;/y)) continue;
      const name = this.take(/[\w.-]+/y)?.[0];
      const key = name ? plain(name) : this.unary();
      if (!this.take(/\s*=/y)) this.fail('a hash table is not closed, or lacks an "="');
      entries.push([key, this.value()]);
    }
    return { kind: 'table', entries };
  }

  /** A type, a cast or an attribute, whose script blocks would run too. */
  private type(): Expression {
    const start = this.at;
    const items: Expression[] = [];
    for (let open = 0; this.at === start || open > 0;) {
      if (this.char === '') this.fail('a "]" is missing');
      const inner = this.sees(/[{"']/y) ? this.primary() : undefined;
      if (inner) items.push(inner);
      else open += Number(this.char === '[') - Number(this.text[this.at++] === ']');
    }
    if (items.length > 0) return { kind: 'list', items };
    const name = this.text
      .slice(start + 1, this.at - 1)
      .toLowerCase()
      .replace(/^system\./, '');
    const casts = this.take(/[ \t]*(?=[$@("'[\d])/y);
    return { kind: 'type', name, operand: casts && this.sees(startsExpression) ? this.unary() : undefined };
  }

  private access(target: Expression, start: number): Expression {
    const steps: Step[] = [];
    for (;;) {
      if (this.take(/\[/y)) {
        this.skipLines();
        steps.push({ key: this.nested(() => this.expression()), indexes: true });
        if (!this.take(/\s*\]/y)) this.fail('a "]" is missing');
      } else if (this.take(/(?:\??\.|::)(?:\r?\n[ \t]*)?(?=[A-Za-z_$"'(])/y)) {
        const name = this.take(/\w+/y)?.[0];
        const key = name ? plain(name) : (this.primary() ?? this.fail('a member has no name'));
        steps.push({ key, args: this.sees(/[({]/y) ? this.nested(() => this.methodArguments()) : undefined });
      } else {
        return steps.length > 0 ? { kind: 'access', target, steps, start, end: this.at } : target;
      }
    }
  }

  private methodArguments(): Expression[] {
    if (!this.take(/\(/y)) return [this.unary()];
    const args: Expression[] = [];
    for (this.skipLines(); !this.take(/\)/y); this.skipLines()) {
      if (!this.take(/,/y)) args.push(this.expression(false));
    }
    return args;
  }
}

const pipeline = (element: Expression): Statement => ({ kind: 'pipeline', elements: [element] });
