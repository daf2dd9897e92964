/** Splits SQL into statements of tokens, leaving out comments and setting the client's own commands apart. */

/** Clients disagree on quoting, comments and their own commands, and what one skips another runs. */
export type Dialect = 'standard' | 'mysql' | 'sqlite' | 'tsql' | 'oracle';

export interface Token {
  /** A `word` is bare and may be a keyword; a `name` is quoted; a `group` is a pair of parentheses. */
  readonly kind: 'word' | 'name' | 'string' | 'number' | 'symbol' | 'group';
  readonly text: string;
  /** A word in upper case, or a symbol; empty for the rest, so that quoted text never reads as a keyword. */
  readonly key: string;
  readonly inner?: readonly Token[];
}

export interface Statement {
  readonly tokens: readonly Token[];
  /** Its top level and the inside of each group, so that no reader needs to recurse. */
  readonly levels: readonly (readonly Token[])[];
  /** It ends in psql's `\gexec`, which runs the text that it selects. */
  readonly executed: boolean;
  /** The offset of its first token. */
  readonly start: number;
}

export interface Script {
  readonly statements: Statement[];
  /** Lines for the client itself, such as `\! ls` or `.read x.sql`. */
  readonly directives: string[];
}

const word = /[\p{L}_@#$][\p{L}\p{N}_@$]*/uy;
const number = /\d+(?:\.\d*)?/y;
const operator = /<=>|<>|!=|<=|>=|==|\|\||&&|::|[^]/y;
const dollarTag = /\$(?:[A-Za-z_]\w{0,62})?\$/y;
const bracketed = /\[[^\][\n]*\]/y;
const versionComment = /\/\*M?!\d*/y;
const shortDirective = /\\(?:[gG]|gx|gexec|gset|x|q)(?=[ \t]*(?:[;\r\n]|$))/y;
const batchEnd = /(?:go|\/)[ \t]*(?=[\r\n]|$)/iy;
const directiveStart: Record<Dialect, RegExp | undefined> = {
  standard: undefined,
  mysql: /(?:system|source|pager|tee|delimiter)[ \t]/iy,
  sqlite: /\.[a-z]/y,
  tsql: /:?!!|:[a-z]/iy,
  oracle: /[!@]|(?:host|prompt|rem)[ \t]/iy,
};

export function tokenise(text: string, dialect: Dialect): Script {
  const script: Script = { statements: [], directives: [] };
  let top: Token[] = [];
  let levels = [top];
  let open = [top];
  let at = 0;
  let start = 0;
  let lineStart = true;

  const match = (pattern: RegExp | undefined) => {
    if (!pattern) return undefined;
    pattern.lastIndex = at;
    return pattern.exec(text)?.[0];
  };
  const push = (kind: Token['kind'], value: string, length: number, inner?: Token[]) => {
    const key = kind === 'word' ? value.toUpperCase() : kind === 'symbol' ? value : '';
    if (top.length === 0) start = at;
    open.at(-1)?.push({ kind, text: value, key, inner });
    at += length;
  };
  const finish = (length: number, executed = false) => {
    if (top.length > 0) script.statements.push({ tokens: top, levels, executed, start });
    top = [];
    levels = [top];
    open = [top];
    at += length;
  };
  const until = (end: string, from = at) => {
    const found = text.indexOf(end, from);
    return found < 0 ? text.length : found;
  };

  while (at < text.length) {
    const char = text.charAt(at);
    if (char <= ' ' || char === '\uFEFF') {
      lineStart ||= char === '\n';
      at++;
      continue;
    }
    const first = lineStart;
    lineStart = false;
    let found: string | undefined;

    if (char === ';') finish(1);
    else if (first && (found = match(batchEnd))) finish(found.length);
    else if ((found = match(shortDirective))) finish(found.length, found === '\\gexec');
    else if (char === '\\' || ((top.length === 0 || (first && dialect === 'tsql')) && match(directiveStart[dialect]))) {
      const end = directiveEnd(text, at, dialect);
      script.directives.push(text.slice(at, end).trim());
      if (text.startsWith('\\g', at)) finish(0);
      at = end;
    } else if (startsLineComment(text, at, dialect)) at = until('\n');
    else if (dialect === 'mysql' && (found = match(versionComment))) at += found.length;
    else if (dialect === 'mysql' && text.startsWith('*/', at)) at += 2;
    else if (text.startsWith('/*', at)) at = commentEnd(text, at, dialect === 'standard' || dialect === 'tsql');
    else if (char === "'" || char === '"' || char === '`') {
      const escapes =
        dialect === 'mysql' ? char !== '`' : char === "'" && /^\W?e$/i.test(text.slice(Math.max(0, at - 2), at));
      const end = quoteEnd(text, at, escapes);
      const kind = char === "'" || (char === '"' && dialect === 'mysql') ? 'string' : 'name';
      push(kind, text.slice(at + 1, end).replaceAll(char + char, char), end + 1 - at);
    } else if (dialect === 'standard' && (found = match(dollarTag))) {
      const end = until(found, at + found.length);
      push('string', text.slice(at + found.length, end), end + found.length - at);
    } else if ((dialect === 'tsql' || dialect === 'sqlite') && (found = match(bracketed))) {
      push('name', found.slice(1, -1), found.length);
    } else if (char === '(') {
      const inner: Token[] = [];
      push('group', '(…)', 1, inner);
      open.push(inner);
      levels.push(inner);
    } else if (char === ')') {
      if (open.length > 1) open.pop();
      at++;
    } else if ((found = match(number))) push('number', found, found.length);
    else if ((found = match(word))) push('word', found, found.length);
    else if ((found = match(operator))) push('symbol', found, found.length);
  }
  finish(0);
  return script;
}

function startsLineComment(text: string, at: number, dialect: Dialect): boolean {
  if (dialect !== 'mysql') return text.startsWith('--', at);
  // MySQL reads `1--1` as arithmetic.
  return text[at] === '#' || (text.startsWith('--', at) && text.charAt(at + 2) <= ' ');
}

/** A directive takes its line, but SQL may follow psql's `\\`, and a `;` after one that starts no shell. */
function directiveEnd(text: string, start: number, dialect: Dialect): number {
  const toShell = /^(?:\\!|system|\.s[hy]|:?!|host|\\copy|\\[og]\s*\|)/i.test(text.slice(start, start + 8));
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === '\n' || (!toShell && text[at] === ';')) return at;
    if (!toShell && dialect === 'standard' && text.startsWith('\\\\', at)) return at + 2;
  }
  return text.length;
}

function commentEnd(text: string, start: number, nests: boolean): number {
  let depth = 1;
  for (let at = start + 2; at < text.length; at++) {
    if (text.startsWith('*/', at)) {
      if (--depth === 0) return at + 2;
      at++;
    } else if (nests && text.startsWith('/*', at)) {
      depth++;
      at++;
    }
  }
  return text.length;
}

function quoteEnd(text: string, start: number, escapes: boolean): number {
  const quote = text[start];
  for (let at = start + 1; at < text.length; at++) {
    if (escapes && text[at] === '\\') at++;
    else if (text[at] === quote) {
      if (text[at + 1] !== quote) return at;
      at++;
    }
  }
  return text.length;
}
