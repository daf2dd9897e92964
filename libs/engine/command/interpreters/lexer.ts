/** Splits a script into a tree of tokens, so that calls can be told from strings and comments. */
import { LimitReached, limits } from '../limits.js';
import { nameSet } from '../name-lists.js';
import { TextCursor } from '../text-cursor.js';

/** A piece of a string: its own text, or the code interpolated there. */
export type Part = string | readonly Token[];

export interface Token {
  /** A `command` is a string that a shell runs, as backticks are in Ruby; a `constant` is a number or a pattern. */
  readonly kind: 'name' | 'string' | 'command' | 'constant' | 'symbol' | 'group';
  /** For a group, its opening bracket; for a line break, `;`. */
  readonly text: string;
  readonly spaced?: boolean;
  /** For a name or a command, where it starts in the script. */
  readonly at?: number;
  readonly parts?: readonly Part[];
  readonly inner?: readonly Token[];
}

export interface Syntax {
  /** Sticky patterns. */
  readonly comment: RegExp;
  readonly name: RegExp;
  /** Of the digits in `\114`; octal unless it is given. */
  readonly escapeRadix?: number;
  /** Reads the string, pattern or heredoc that starts here, if one does. */
  literal(lexer: Lexer, previous: Token | undefined): Token | undefined;
}

export interface Quoting {
  /** Backslashes are kept, except before the closing quote. */
  readonly raw?: boolean;
  /** Reads the interpolation that starts here, if one does. */
  readonly interpolation?: (lexer: Lexer) => Part | undefined;
}

const closers: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}', '<': '>' };
const number = /\d\w*(?:\.\d+)?/y;
const symbol = /===?|!==?|=>|->|::|=~|\.\.\.|\?\.|&\.|&&|\|\||\?\?|[-+*/.<>:|]=|[^]/y;
const escape =
  /\\(?:(?:[xu]\{|N\{U\+) ?([\da-fA-F]{1,6}) ?\}|x([\da-fA-F]{1,2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|o\{([0-7]{1,7})\}|(\d{1,3})|N\{([\w -]{1,40})\}|([^]))/y;
const namedCharacters = new Map([
  ['SPACE', ' '],
  ['SOLIDUS', '/'],
  ['HYPHEN-MINUS', '-'],
  ['FULL STOP', '.'],
  ['TILDE', '~'],
  ['ASTERISK', '*'],
]);
const escaped: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r', '\n': '' };
const operandKeywords = nameSet(
  'return if unless while until and or not when case typeof in split grep map print puts push join',
);

export class Lexer extends TextCursor {
  /** Heredocs whose text starts on the next line. */
  private heredocs: { end: string; parts: Part[]; quoting: Quoting }[] = [];

  constructor(
    text: string,
    private readonly syntax: Syntax,
    private depth = 0,
    private readonly isEmbedded = false,
  ) {
    super(text);
  }

  /** Reads up to and over `closer`, or to the end. */
  tokens(closer?: string): Token[] {
    if (++this.depth > limits.nesting) throw new LimitReached('nesting');
    const tokens: Token[] = [];
    let spaced = false;
    while (this.at < this.text.length) {
      const char = this.text.charAt(this.at);
      if (char === '\n') {
        this.at++;
        this.readHeredocs();
        if (closer !== ')' && closer !== ']' && !continues(tokens.at(-1))) tokens.push({ kind: 'symbol', text: ';' });
      } else if (char <= ' ' || char === '\uFEFF') {
        this.at++;
      } else if (char === '\\' && this.text[this.at + 1] === '\n') {
        this.at += 2;
      } else if (char === closer) {
        this.at++;
        break;
      } else if (!this.take(this.syntax.comment)) {
        const token = this.token(char, tokens.at(-1));
        // A method call may go on at the start of the next line.
        if (token.text === '.' && token.kind === 'symbol' && tokens.at(-1)?.text === ';') tokens.pop();
        tokens.push(spaced && token.kind === 'group' ? { ...token, spaced } : token);
        spaced = false;
        continue;
      }
      spaced = true;
    }
    this.depth--;
    return tokens;
  }

  /** Reads the rest of a string whose opening quote has been taken. Brackets used as quotes nest. */
  quoted(opener: string | undefined, { raw, interpolation }: Quoting = {}): Part[] {
    const closer = opener === undefined ? undefined : (closers[opener] ?? opener);
    const parts: Part[] = [];
    let text = '';
    let open = 1;
    while (this.at < this.text.length) {
      if (closer !== undefined && this.text.startsWith(closer, this.at) && --open === 0) {
        this.at += closer.length;
        break;
      }
      const char = this.text.charAt(this.at);
      const part = char === '\\' ? this.escape(raw, closer) : interpolation?.(this);
      if (part === undefined) {
        if (char === opener && opener !== closer) open++;
        text += char;
        this.at++;
      } else if (typeof part === 'string') {
        text += part;
      } else {
        parts.push(text, part);
        text = '';
      }
    }
    return [...parts, text];
  }

  /** The parts are filled in when the line ends. */
  heredoc(end: string, quoting: Quoting): Part[] {
    const parts: Part[] = [];
    this.heredocs.push({ end, parts, quoting });
    return parts;
  }

  within(text: string): Lexer {
    return new Lexer(text, this.syntax, this.depth, true);
  }

  private token(char: string, previous: Token | undefined): Token {
    const at = this.isEmbedded ? undefined : this.at;
    const literal = this.syntax.literal(this, previous);
    if (literal) return literal.kind === 'command' ? { ...literal, at } : literal;
    if (char === '(' || char === '[' || char === '{') {
      this.at++;
      return { kind: 'group', text: char, inner: this.tokens(closers[char]) };
    }
    const name = this.take(this.syntax.name);
    if (name) return { kind: 'name', text: name[0], at };
    const digits = this.take(number);
    return digits ? { kind: 'constant', text: digits[0] } : { kind: 'symbol', text: this.take(symbol)?.[0] ?? '' };
  }

  private escape(raw: boolean | undefined, closer: string | undefined): string | undefined {
    const [whole, braced, byte, short, long, octal, digits, name, char = ''] = this.take(escape) ?? [];
    if (whole === undefined) return undefined;
    if (raw) return char === closer ? char : whole;
    if (name) return characterNamed(name.toUpperCase()) ?? whole;
    if (char === '') {
      const radix = digits ? (this.syntax.escapeRadix ?? 8) : octal ? 8 : 16;
      const code = parseInt(braced ?? byte ?? short ?? long ?? octal ?? digits ?? '', radix);
      return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
    }
    // `"C:\Windows"` keeps its backslash in Python, and is meant to elsewhere.
    return escaped[char] ?? (/\w/.test(char) ? whole : char);
  }

  private readHeredocs(): void {
    for (const { end, parts, quoting } of this.heredocs.splice(0)) {
      let body = '';
      while (this.at < this.text.length) {
        const line = this.take(/.*[^]?/y)?.[0] ?? '';
        if (line.trim() === end) break;
        body += line;
      }
      for (const part of this.within(body).quoted(undefined, quoting)) parts.push(part);
    }
  }
}

function characterNamed(name: string): string | undefined {
  const [, size, letter] = /^LATIN (SMALL|CAPITAL) LETTER ([A-Z])$/.exec(name) ?? [];
  return (size === 'SMALL' ? letter?.toLowerCase() : letter) ?? namedCharacters.get(name);
}

const continues = (token: Token | undefined) => token?.kind === 'symbol' && /^(?:[,+.=;]|&&|\|\||=>)$/.test(token.text);

/** Whether a value, not an operator, comes next: that makes `/` the start of a pattern. */
const expectsOperand = (previous: Token | undefined): boolean =>
  !previous || previous.kind === 'symbol' || (previous.kind === 'name' && operandKeywords.has(previous.text));

/** A pattern between slashes on one line, in the languages that have them. */
export function slashPattern(lexer: Lexer, previous: Token | undefined): Token | undefined {
  if (lexer.text[lexer.at] !== '/' || !expectsOperand(previous)) return undefined;
  const pattern = lexer.take(/\/(?:\\.|\[(?:\\.|[^\]\\\n]){0,80}\]|[^/\\\n[]){0,400}\/[a-z]*/y);
  return pattern && { kind: 'constant', text: pattern[0] };
}

export const stringToken = (parts: readonly Part[], kind: 'string' | 'command' = 'string'): Token => ({
  kind,
  text: '',
  parts,
});

/** A string in Perl, PHP or Ruby: single quotes are raw, and backticks run a command. */
export function quotedString(lexer: Lexer, interpolated: Quoting): Token | undefined {
  const quote = lexer.take(/["'`]/y)?.[0];
  if (quote === undefined) return undefined;
  return stringToken(
    lexer.quoted(quote, quote === "'" ? { raw: true } : interpolated),
    quote === '`' ? 'command' : 'string',
  );
}

/** `%w(a b)` and `qw(a b)`, as the list that they stand for. */
export function wordList(parts: readonly Part[]): Token {
  const words = parts.flatMap((part) => (typeof part === 'string' ? (part.match(/\S+/g) ?? []) : []));
  const inner = words.flatMap((word): Token[] => [stringToken([word]), { kind: 'symbol', text: ',' }]);
  return { kind: 'group', text: '[', spaced: true, inner };
}
