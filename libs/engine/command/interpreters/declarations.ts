/** Recognises how loops and assignments start, which look much alike in every scripting language. */
import { nameSet } from '../name-lists.js';
import type { Token } from './lexer.js';

interface Loop {
  readonly names: readonly Token[];
  /** Where the sequence starts: in `inside` when the loop's head has parentheses, which end before `end`. */
  readonly source: number;
  readonly inside?: readonly Token[];
  readonly end: number;
}

const declarers = nameSet('const let var my await');
const opensBlock = nameSet('try else except finally default');

/** Reads the head of `for a, b in …`, `for (const a of …)`, `for my $a (…)` or `foreach (… as $a)`. */
export function loopAt(tokens: readonly Token[], at: number): Loop | undefined {
  if (tokens[at]?.text !== 'for' && tokens[at]?.text !== 'foreach') return undefined;
  const head = tokens[at + 1]?.text === '(' && tokens[at + 2]?.text !== 'in' ? tokens[at + 1]?.inner : undefined;
  const [within, start] = head ? [head, 0] : [tokens, at + 1];
  const names: Token[] = [];
  for (let next = start; next < start + 12; next++) {
    const token = within[next];
    if (token?.text === 'in' || token?.text === 'of') return { names, source: next + 1, inside: head, end: at + 2 };
    if (!head && token?.text === '(' && names[0]?.text.startsWith('$')) return { names, source: next, end: next };
    if (token?.inner || (token?.kind === 'name' && !declarers.has(token.text))) names.push(token);
  }
  return undefined;
}

/** Reads `path: Path =` or, where the language has `tuples`, `a, b =`. */
export function assignmentAt(
  tokens: readonly Token[],
  at: number,
  tuples: boolean,
): { targets: Token[]; end: number } | undefined {
  const [name, mark] = [tokens[at], tokens[at + 1]?.text];
  if (name?.kind !== 'name' || opensBlock.has(name.text) || (mark !== ':' && !(mark === ',' && tuples)))
    return undefined;
  const ahead = tokens.slice(at + 2, at + 12);
  const inner = mark === ':' ? ['.', '|'] : [','];
  const end = ahead.findIndex(({ kind, text }) => text === '(' || (kind === 'symbol' && !inner.includes(text)));
  if (ahead[end]?.text !== '=') return undefined;
  const others = mark === ',' ? ahead.slice(0, end).filter(({ kind }) => kind === 'name') : [];
  return { targets: [name, ...others], end: at + 3 + end };
}

export function commaSeparated(tokens: readonly Token[]): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === ',') parts.push([]);
    else if (token.text !== ';') parts.at(-1)?.push(token);
  }
  return parts;
}
