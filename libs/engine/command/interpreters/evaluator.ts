/** Walks a script's tokens once, top to bottom and into every branch, following values into the calls that matter. */
import { nameSet } from '../name-lists.js';
import { assignmentAt, loopAt } from './declarations.js';
import { libraryOf, type CallHandler, type Call, type ScriptLanguage, type LibraryIndex } from './language.js';
import type { Part, Token } from './lexer.js';
import type { ScriptEffects } from './script-effects.js';
import { Scope } from './scope.js';
import {
  concatenate,
  derived,
  elementOf,
  extend,
  format,
  join,
  list,
  oneOf,
  spread,
  text,
  unknown,
  type Value,
} from './values.js';

interface Cursor {
  readonly tokens: readonly Token[];
  at: number;
}

interface Contents {
  readonly items: Value[];
  readonly entries: Map<string, Value>;
}

const prefixes = nameSet('await new not return yield const let var my our local typeof async * ** ... & \\ @ ! :');
const alternatives = nameSet('|| ?? ? or else');
const endsBareCall = nameSet('if unless while until for foreach or and do end then');
const growsList = /\.(?:append|extend|push)$/;
const callsLater = /(?:^|\.)(?:register|partial|submit|to_thread|Thread|Process|finalize|addCleanup)$/;
const takesCallback = /(?:^|\.)(?:then|map|forEach|each)$/;

export class Evaluator {
  private readonly library: LibraryIndex;
  readonly scope: Scope;

  constructor(
    private readonly language: ScriptLanguage,
    private readonly script: ScriptEffects,
    earlier?: Scope,
  ) {
    this.library = libraryOf(language);
    this.scope = new Scope(this.library, script.source.args, earlier);
  }

  /** Reads a script, a block, a list of arguments or a literal: they differ only in what is done with the result. */
  contents(tokens: readonly Token[], keywords = false): Contents {
    const contents: Contents = { items: [], entries: new Map() };
    const cursor = { tokens, at: 0 };
    let startsItem = true;
    while (cursor.at < tokens.length) {
      const token = tokens[cursor.at];
      if (token) this.scope.passes(token);
      if (token?.kind === 'symbol' && (token.text === ',' || token.text === ';')) {
        startsItem = true;
        cursor.at++;
      } else {
        const declared = this.declaration(cursor) || (startsItem && !keywords && this.assignment(cursor));
        if (!declared) this.item(cursor, startsItem ? contents : undefined, keywords);
        startsItem = false;
      }
    }
    return contents;
  }

  private item(cursor: Cursor, into: Contents | undefined, keywords: boolean): void {
    const start = cursor.at + Number(symbolAt(cursor) === ':');
    const [key, mark] = [cursor.tokens[start], cursor.tokens[start + 1]?.text];
    const marksKey = mark === ':' || (mark === '=>' && this.language.bareCalls) || (mark === '=' && keywords);
    if (into && marksKey && (key?.kind === 'name' || key?.kind === 'string')) {
      const name = key.parts ? this.interpolate(key.parts).text : key.text;
      cursor.at = start + 2;
      // In Python, `try: x = 1` and `else: import os` look like entries.
      // Minified code spells `true` as `!0`.
      const negated = symbolAt(cursor) === '!';
      if (this.declaration(cursor)) return;
      const value = this.expression(cursor);
      into.entries.set(name, negated ? unknown() : value);
    } else {
      const spreads = symbolAt(cursor) === '*' || symbolAt(cursor) === '...';
      const value = this.expression(cursor);
      for (const item of spreads ? spread(value) : [value]) into?.items.push(item);
    }
  }

  /** Imports, loops, functions and destructuring: whatever binds names without being an expression. */
  private declaration(cursor: Cursor): boolean {
    const { tokens, at } = cursor;
    const end = this.language.imports?.(tokens, at, this.scope) ?? this.scope.declareFunction(tokens, at);
    if (end !== undefined) {
      cursor.at = end;
      return true;
    }
    const loop = loopAt(tokens, at);
    if (!loop) return false;
    const source = loop.inside ? { tokens: loop.inside, at: loop.source } : Object.assign(cursor, { at: loop.source });
    const element = elementOf(this.expression(source));
    this.scope.unpack(loop.names, element);
    if (loop.inside) cursor.at = loop.end;
    return true;
  }

  private assignment(cursor: Cursor): boolean {
    const start = cursor.at + Number(isPrefix(cursor.tokens[cursor.at]));
    const head = assignmentAt(cursor.tokens, start, this.language.name !== 'javascript');
    if (!head) return false;
    cursor.at = head.end;
    const first = this.expression(cursor);
    const rest: Value[] = [];
    while (head.targets.length > 1 && symbolAt(cursor) === ',' && ++cursor.at) rest.push(this.expression(cursor));
    this.scope.unpack(head.targets, rest.length > 0 ? list([first, ...rest]) : first);
    return true;
  }

  private expression(cursor: Cursor): Value {
    const targets: Token[] = [];
    for (;;) {
      while (isPrefix(cursor.tokens[cursor.at]) && cursor.at + 1 < cursor.tokens.length) cursor.at++;
      const target = cursor.tokens[cursor.at];
      const mark = symbolAt(cursor, 1);
      if (!target || target.kind === 'symbol' || (mark !== '=' && mark !== ':=')) break;
      targets.push(target);
      cursor.at += 2;
    }
    const arrow = this.language.bareCalls ? undefined : this.scope.declareArrow(cursor.tokens, cursor.at, targets[0]);
    if (arrow !== undefined) {
      cursor.at = arrow;
      return unknown();
    }
    const first = cursor.tokens[cursor.at];
    let value = this.operand(cursor);
    for (let operator; (operator = this.operatorAt(cursor));) {
      cursor.at++;
      value = this.operate(operator, value, this.operand(cursor));
      if (operator.endsWith('=') && first) this.scope.assign(first, value);
    }
    const alias = cursor.tokens[cursor.at]?.text === 'as' ? cursor.tokens[cursor.at + 1] : undefined;
    for (const target of alias ? [alias] : targets) this.scope.reassign(target, value);
    return value;
  }

  private operatorAt({ tokens, at }: Cursor): string | undefined {
    const { concatenation, name } = this.language;
    const operator = tokens[at]?.text ?? '';
    if (operator === 'if') return name === 'python' ? operator : undefined;
    if (operator === ':') return name === 'python' ? undefined : operator;
    const joins = operator === concatenation || operator === `${concatenation}=`;
    return joins || operator === '/' || operator === '%' || alternatives.has(operator) ? operator : undefined;
  }

  private operate(operator: string, left: Value, right: Value): Value {
    if (operator === 'if') return left;
    if (operator === '?') return right;
    if (operator === ':' || alternatives.has(operator)) return oneOf([left, right]);
    if (operator === '%') return format(left, right.items ?? [right]);
    return concatenate(left, right, operator === '/' ? '/' : '');
  }

  private operand(cursor: Cursor): Value {
    const { members, bareCalls, keywords } = this.language;
    while (isPrefix(cursor.tokens[cursor.at])) cursor.at++;
    if (symbolAt(cursor) === ';' || symbolAt(cursor) === ',') return unknown();
    const first = cursor.tokens[cursor.at];
    let value = this.primary(cursor);
    if (first?.kind === 'symbol') return value;
    let callable = first?.kind === 'name';

    for (;;) {
      const token = cursor.tokens[cursor.at];
      const next = cursor.tokens[cursor.at + 1];
      const reaches = token?.kind === 'symbol' && members.includes(token.text) && next?.kind === 'name';
      const qualified = reaches && (token.text === '::' || first === cursor.tokens[cursor.at - 1]);
      if (token?.inner && token.text === '(') {
        cursor.at++;
        const grows =
          growsList.test(value.name ?? '') && cursor.tokens[cursor.at - 4] === first ? value.receiver : undefined;
        const args = this.group(token, keywords);
        if (grows?.items && first)
          this.scope.assign(
            first,
            args.items.reduce((whole, item) => concatenate(whole, item), grows),
          );
        value = this.call(value, args, first);
      } else if (callable && bareCalls && !qualified && this.handlerOf(value)) {
        value = this.call(value, this.bareArguments(cursor), first);
      } else if (reaches) {
        cursor.at += 2;
        value = this.scope.member(value, next.text);
        callable = true;
        continue;
      } else if (token?.inner && !token.spaced && (token.text === '[' || first?.text.startsWith('$'))) {
        cursor.at++;
        value = this.subscript(value, token);
      } else if (token?.parts && token.text === '`') {
        // A tagged template is a call.
        cursor.at++;
        value = this.call(value, { items: [this.interpolate(token.parts)], entries: new Map() }, first);
      } else {
        return value;
      }
      callable = false;
    }
  }

  private subscript(owner: Value, brackets: Token): Value {
    const [key] = this.group(brackets).items;
    const [from, colon, to] = brackets.inner ?? [];
    if (owner.items && from?.kind === 'constant' && colon?.text === ':' && !to)
      return list(owner.items.slice(Number(from.text), 256));
    // Perl leaves the quotes off a hash's key.
    return this.scope.index(owner, key?.known ? key.text : brackets.text === '{' ? key?.name : undefined);
  }

  private primary(cursor: Cursor): Value {
    const token = cursor.tokens[cursor.at++];
    if (!token) return unknown();
    if (token.kind === 'name') return this.scope.lookUp(token.text);
    if (token.kind === 'constant') return { text: token.text, known: true };
    if (token.inner) {
      const { items, entries } = this.group(token);
      if (token.text === '(' && items.length === 1 && items[0]) return items[0];
      return token.text === '{' ? { ...derived([...items, ...entries.values()]), entries } : list(items);
    }
    if (!token.parts) {
      const digits = token.text === '-' ? cursor.tokens[cursor.at] : undefined;
      return digits?.kind === 'constant' ? { text: `-${this.primary(cursor).text}`, known: true } : unknown();
    }
    let value = this.interpolate(token.parts);
    if (token.kind === 'command') return this.script.at(token.at).shell(value);
    for (let next; this.language.name === 'python' && (next = cursor.tokens[cursor.at]?.parts); cursor.at++) {
      value = concatenate(value, this.interpolate(next));
    }
    return value;
  }

  private group({ inner = [] }: Token, keywords = false): Contents {
    // A comprehension names its variable after using it.
    const loop = this.language.name === 'python' ? inner.findIndex(({ text }) => text === 'for') : -1;
    if (loop <= 0) return this.contents(inner, keywords);
    this.contents(inner.slice(loop));
    return this.contents(inner.slice(0, loop), keywords);
  }

  private interpolate(parts: readonly Part[]): Value {
    return join(
      parts.map((part) =>
        typeof part === 'string' ? this.script.literal(part) : (this.contents(part).items[0] ?? text('')),
      ),
    );
  }

  private bareArguments(cursor: Cursor): Contents {
    const contents: Contents = { items: [], entries: new Map() };
    // Perl's `exec { $program } @words`.
    const block = cursor.tokens[cursor.at];
    if (block?.text === '{' && cursor.tokens[cursor.at + 1]?.parts) this.primary(cursor);
    const first = cursor.tokens[cursor.at];
    if (!first || endsBareCall.has(first.text) || first.text === '{') return contents;
    if (first.kind === 'symbol' && !isPrefix(first) && first.text !== '-') return contents;
    this.script.nested(() => {
      do this.item(cursor, contents, false);
      while (symbolAt(cursor) === ',' && ++cursor.at);
    });
    return contents;
  }

  private handlerOf({ name }: Value): CallHandler | undefined {
    if (name === undefined) return undefined;
    const { handlers } = this.library;
    return handlers.get(name) ?? handlers.get(`.${name.slice(name.lastIndexOf('.') + 1)}`);
  }

  private call(callee: Value, { items: args, entries }: Contents, start: Token | undefined): Value {
    const { name, receiver } = callee;
    const options = args.findLast((arg) => arg.entries)?.entries;
    const call: Call = { args, named: entries.size > 0 || !options ? entries : options, receiver };
    const result = this.handlerOf(callee)?.(call, this.script.at(start?.at));
    if (result) return result;

    const [callback, sequence] = args;
    if (callback && takesCallback.test(name ?? '')) {
      this.handlerOf(callback)?.({ args: [elementOf(sequence ?? receiver ?? unknown())], named: entries }, this.script);
    }
    const deferred = callsLater.test(name ?? '') ? (entries.get('target') ?? callback) : undefined;
    if (deferred)
      this.handlerOf(deferred)?.({ args: entries.get('args')?.items ?? args.slice(1), named: new Map() }, this.script);
    if (name !== undefined && !this.library.handlers.has(name)) {
      this.scope.recordCall(name.slice(name.lastIndexOf('.') + 1), call);
    }
    return derived([callee, ...args, ...entries.values()], extend(name, '()'));
  }
}

function symbolAt({ tokens, at }: Cursor, ahead = 0): string | undefined {
  const token = tokens[at + ahead];
  return token?.kind === 'symbol' ? token.text : undefined;
}

const isPrefix = (token: Token | undefined) => token !== undefined && prefixes.has(token.text);
