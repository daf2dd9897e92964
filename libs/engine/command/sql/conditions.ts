/** Tells a WHERE clause that picks rows from one that only looks as if it did. */
import type { Token } from './tokens.js';

/** `undefined` when the answer depends on the row. */
type Truth = boolean | undefined;

const maxDepth = 32;
const comparisons = new Map<string, (order: number) => boolean>([
  ['=', (order) => order === 0],
  ['==', (order) => order === 0],
  ['<=>', (order) => order === 0],
  ['IS', (order) => order === 0],
  ['LIKE', (order) => order === 0],
  ['<>', (order) => order !== 0],
  ['!=', (order) => order !== 0],
  ['<', (order) => order < 0],
  ['<=', (order) => order <= 0],
  ['>', (order) => order > 0],
  ['>=', (order) => order >= 0],
]);

export const alwaysTrue = (condition: readonly Token[]): boolean => truth(condition, 0) === true;

function truth(tokens: readonly Token[], depth: number): Truth {
  // Nobody nests a real condition this deep, so it is not given the benefit of the doubt.
  if (depth > maxDepth) return true;
  const alternatives = split(tokens, 'OR');
  if (alternatives.length > 1) {
    const answers = alternatives.map((part) => truth(part, depth + 1));
    if (answers.includes(true) || complementary(alternatives)) return true;
    return answers.includes(undefined) ? undefined : false;
  }
  const terms = split(tokens, 'AND');
  if (terms.length > 1) {
    const answers = terms.map((part) => truth(part, depth + 1));
    if (answers.includes(false)) return false;
    return answers.includes(undefined) ? undefined : true;
  }
  const [first, second] = tokens;
  if (first?.key === 'NOT') {
    const answer = truth(tokens.slice(1), depth + 1);
    return answer === undefined ? undefined : !answer;
  }
  if (first?.inner && !second) return truth(first.inner, depth + 1);
  if (first?.key === 'SELECT') return truth(tokens.slice(1), depth + 1);
  if (first?.key === 'EXISTS') return second?.inner?.some(({ key }) => key === 'FROM') ? undefined : true;
  const value = constant(tokens);
  return value === undefined ? compare(tokens) : Boolean(value);
}

function compare(tokens: readonly Token[]): Truth {
  const at = tokens.findIndex(({ key }) => comparisons.has(key) || key === 'IN' || key === 'ILIKE');
  const operator = tokens[at]?.key;
  if (operator === undefined || tokens[at - 1]?.key === 'NOT') return undefined;
  const [left, right] = [tokens.slice(0, at), tokens.slice(at + 1)];
  const [a, b] = [constant(left), constant(right)];

  if (operator.endsWith('LIKE') && typeof b === 'string' && /^%+$/.test(b)) return true;
  if (operator === 'IN') {
    return (a !== undefined && split(right[0]?.inner ?? [], ',').some((item) => constant(item) === a)) || undefined;
  }
  if (a !== undefined && spelling(tokens.slice(at)) === 'IS NOT NULL') return true;
  const holds = comparisons.get(operator);
  if (a !== undefined && b !== undefined) {
    return holds?.(typeof a === typeof b ? Number(a > b) - Number(a < b) : Number(a) - Number(b));
  }
  const same = left.length > 0 && !left.some(({ inner }) => inner) && spelling(left) === spelling(right);
  return same ? holds?.(0) : undefined;
}

function constant(tokens: readonly Token[]): number | string | undefined {
  const [token, ...rest] = tokens.length === 1 ? (tokens[0]?.inner ?? tokens) : tokens;
  const isCast = rest.length === 2 && rest[0]?.key === '::';
  if (!token || (rest.length > 0 && !isCast)) return undefined;
  if (token.kind === 'number') return Number(token.text);
  if (token.kind === 'string') return token.text;
  return token.key === 'TRUE' ? 1 : token.key === 'FALSE' ? 0 : undefined;
}

/** `x IS NULL OR x IS NOT NULL`. */
function complementary(alternatives: readonly (readonly Token[])[]): boolean {
  const spelled = new Set(alternatives.map(spelling));
  return [...spelled].some((text) => text.endsWith(' IS NULL') && spelled.has(`${text.slice(0, -4)}NOT NULL`));
}

const spelling = (tokens: readonly Token[]) => tokens.map(({ key, text }) => key || text).join(' ');

function split(tokens: readonly Token[], separator: string): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (token.key === separator) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}
