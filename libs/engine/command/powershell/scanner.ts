/** The lexical half of the PowerShell parser: blanks, comments, strings, variables and bare words. */
import { TextCursor } from '../text-cursor.js';
import { ParseError, type Expression, type Statement } from './syntax.js';

const blank = /(?:[^\S\r\n]|`\r?\n)+|<#[^]*?(?:#>|$)|#.*/y;
const variable = /\$(?:\{([^}]{0,256})\}|((?:\w+:(?!:))?\w+|[$?^]))/y;
const hereString = /@(["'])[ \t]*\r?\n/y;
const escape = /`(?:u\{([\da-f]{1,5})\}|([^]))/iy;
const escaped: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };
// PowerShell takes typographic quotes for plain ones.
const singleQuotes = "'\u2018\u2019";
const doubleQuotes = '"\u201C\u201D';
const endsWord = /[\s;|&(){},]/;

export abstract class Scanner extends TextCursor {
  protected abstract statements(closer: string): Statement[];

  protected get char(): string {
    return this.text.charAt(this.at);
  }

  protected skipBlanks(): void {
    while (this.take(blank));
  }

  protected skipLines(): void {
    while (this.take(blank) ?? this.take(/[\r\n]+/y));
  }

  protected fail(message: string): never {
    throw new ParseError(message, this.at);
  }

  protected variable(): Expression | undefined {
    const [, braced, name = braced] = this.take(variable) ?? [];
    return name === undefined ? undefined : { kind: 'variable', name: name.replaceAll('`', '') };
  }

  protected string(): Expression | undefined {
    const here = this.take(hereString)?.[1];
    if (here) {
      const end = this.text.indexOf(`\n${here}@`, this.at - 1);
      if (end < 0) this.fail('a here-string is not closed');
      const parts = this.parts(here === '"', () => this.at >= end);
      this.at = Math.max(this.at, end + 3);
      return { kind: 'text', parts };
    }
    const quotes = [singleQuotes, doubleQuotes].find((marks) => this.char !== '' && marks.includes(this.char));
    if (!quotes) return undefined;
    const parts: (string | Expression)[] = [];
    for (;;) {
      this.at++;
      for (const part of this.parts(quotes === doubleQuotes, () => quotes.includes(this.char))) parts.push(part);
      if (this.char === '') this.fail('a string is not closed');
      this.at++;
      if (this.char === '' || !quotes.includes(this.char)) return { kind: 'text', parts };
      parts.push(quotes.charAt(0));
    }
  }

  /** An unquoted argument or command name, which may hold variables and quoted stretches. */
  protected bareWord(first?: Expression): Expression {
    const parts: (string | Expression)[] = first ? [first] : [];
    const stops = () =>
      endsWord.test(this.char) || singleQuotes.includes(this.char) || doubleQuotes.includes(this.char);
    while (this.char !== '' && !endsWord.test(this.char) && !this.sees(/`\r?\n/y)) {
      const quoted = this.string();
      for (const part of quoted ? [quoted] : this.parts(true, () => stops() || this.sees(/`\r?\n/y), false))
        parts.push(part);
    }
    return { kind: 'text', parts, bare: true };
  }

  private parts(expands: boolean, ends: () => boolean, translates = true): (string | Expression)[] {
    const parts: (string | Expression)[] = [];
    let text = '';
    while (this.at < this.text.length && !ends()) {
      const [whole, code, char = ''] = (expands && this.char === '`' && this.take(escape)) || [];
      const expression = expands && whole === undefined && this.char === '$' ? this.expansion() : undefined;
      if (expression) {
        parts.push(text, expression);
        text = '';
      } else if (whole === undefined) {
        text += this.text.charAt(this.at++);
      } else {
        text += code ? String.fromCodePoint(parseInt(code, 16)) : ((translates ? escaped[char] : undefined) ?? char);
      }
    }
    return [...parts, text];
  }

  private expansion(): Expression | undefined {
    return this.take(/\$\(/y) ? { kind: 'group', body: this.statements(')') } : this.variable();
  }
}
