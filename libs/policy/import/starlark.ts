/** Finds the calls with only literal arguments in a Starlark file. Nothing is ever evaluated. */
import { lineFinder } from './lines.js';
import { InvalidInput } from './permissions.js';

export type Literal = string | readonly Literal[];

export interface Call {
  readonly name: string;
  readonly args: readonly { readonly keyword?: string; readonly value: Literal; readonly line: number }[];
}

export interface Statement {
  readonly line: number;
  /** Its first word. */
  readonly start: string;
  /** Absent if the statement is anything but one literal call. */
  readonly call?: Call;
}

interface Token {
  readonly text: string;
  readonly line: number;
  /** What a string stands for. */
  readonly value?: string;
}

const TOKEN =
  /(?<skipped>#.*|\\\n|[^\S\n]+)|(?<raw>r?)(?:(?<long>"""|''')(?<longText>(?:\\[^]|[^\\])*?)\k<long>|(?!"""|''')(?<short>["'])(?<shortText>(?:\\[^]|[^\\\n])*?)\k<short>)|\w+|[^]/gu;
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(000[\da-fA-F]{5})|([0-7]{1,3})|([^]))/g;
const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '', '\\': '\\', '"': '"', "'": "'" };
const closers = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }));
const MAX_DEPTH = 32;

const fault = (line: number, message: string) => new InvalidInput({ path: '', line }, `invalid Starlark: ${message}`);

const unescaped = (text: string): string =>
  text.replace(ESCAPE, (written, x?: string, u?: string, wide?: string, octal?: string, sign?: string) => {
    if (sign !== undefined) return escapes[sign] ?? written;
    return String.fromCodePoint(octal === undefined ? parseInt(x ?? u ?? wide ?? '', 16) : parseInt(octal, 8));
  });

/** The tokens of each top-level statement. A block belongs to the line that opens it. */
function splitStatements(text: string): Token[][] {
  const lineAt = lineFinder(text);
  const statements: Token[][] = [];
  const open: Token[] = [];
  let [hasEnded, isInBlock] = [true, false];
  for (const { 0: written, index, groups = {} } of text.matchAll(TOKEN)) {
    if (groups.skipped !== undefined) continue;
    if (written === '\n' || (written === ';' && open.length === 0 && !isInBlock)) {
      hasEnded ||= open.length === 0;
      continue;
    }
    const inside = groups.longText ?? groups.shortText;
    const token = { text: written, line: lineAt(index), value: inside && !groups.raw ? unescaped(inside) : inside };
    if (written === '"' || written === "'") throw fault(token.line, 'this string is never closed');
    if (/^[“”‘’]$/.test(written)) throw fault(token.line, `${written} is not a quote; retype it as a plain one`);

    if (hasEnded && !(isInBlock && text[index - 1] !== '\n')) {
      statements.push([]);
      isInBlock = false;
    }
    hasEnded = false;
    statements.at(-1)?.push(token);
    if (written === ':' && open.length === 0) isInBlock = true;
    if (closers.has(written) && open.push(token) > MAX_DEPTH) throw fault(token.line, 'it is nested too deeply');
    if (/^[)\]}]$/.test(written) && closers.get(open.pop()?.text ?? '') !== written)
      throw fault(token.line, `this "${written}" does not match the bracket before it`);
  }
  if (open[0]) throw fault(open[0].line, `this "${open[0].text}" is never closed`);
  return statements;
}

class CallReader {
  private at = 2;

  constructor(private readonly tokens: readonly Token[]) {}

  read(): Call | undefined {
    const [name, opener] = this.tokens;
    if (!name || !/^\w+$/.test(name.text) || opener?.text !== '(') return undefined;
    const args = this.sequence(')', () => this.argument());
    return args && this.at === this.tokens.length ? { name: name.text, args } : undefined;
  }

  private argument(): Call['args'][number] | undefined {
    const [first, second] = [this.tokens[this.at], this.tokens[this.at + 1]];
    const keyword = second?.text === '=' ? first?.text : undefined;
    if (keyword !== undefined) this.at += 2;
    const value = this.literal();
    return first && value !== undefined ? { keyword, value, line: first.line } : undefined;
  }

  private literal(): Literal | undefined {
    const token = this.tokens[this.at++];
    return token?.text === '[' ? this.sequence(']', () => this.literal()) : token?.value;
  }

  private sequence<T>(closer: string, item: () => T | undefined): T[] | undefined {
    const items: T[] = [];
    while (this.tokens[this.at]?.text !== closer) {
      const value = item();
      const [next, afterNext] = [this.tokens[this.at], this.tokens[this.at + 1]];
      if (value === undefined || !next) return undefined;
      if (next.value !== undefined || afterNext?.text === '=') throw fault(next.line, 'a comma is missing before this');
      if (next.text === ',') this.at++;
      else if (next.text !== closer) return undefined;
      items.push(value);
    }
    this.at++;
    return items;
  }
}

export const readStarlark = (text: string): Statement[] =>
  splitStatements(text).map((tokens) => ({
    line: tokens[0]?.line ?? 1,
    start: /^\w*/.exec(tokens[0]?.text ?? '')?.[0] ?? '',
    call: new CallReader(tokens).read(),
  }));
