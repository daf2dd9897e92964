/** What is known about a PowerShell value, and the operators that build text from it. */
import { literal, MOST_SOURCES, type Invocation, type Word } from '../invocation.js';

export interface Value {
  /** The elements of an array, or the alternatives that different branches have assigned. */
  readonly words: readonly Word[];
  readonly entries?: ReadonlyMap<string, Value>;
  /** The .NET type that it names or is an instance of, in lower case and without `System.`. */
  readonly type?: string;
  /** A script block, whose statements have been judged where it was written. */
  readonly block?: boolean;
}

/** An array or a text that grows past these counts as unknown, which bounds `$a += $a`. */
const maxWords = 256;
const maxText = 65_536;

export const nothing: Value = { words: [] };
export const single = (word: Word): Value => ({ words: [word] });
export const known = (text: string): Value => single(literal(text));

export const sourcesOf = (values: readonly Value[]): Invocation[] =>
  [...new Set(values.flatMap(({ words }) => words.flatMap(({ from }) => from ?? [])))].slice(0, MOST_SOURCES);

/** Something unknown that comes from wherever these values came from. */
export const derived = (values: readonly Value[], text = '$(…)'): Value =>
  single({ text, known: false, from: sourcesOf(values) });

export function union(values: readonly Value[]): Value {
  if (values.length === 1 && values[0]) return values[0];
  const words = values.flatMap((value) => value.words);
  return { words: words.length > maxWords ? [...words.slice(0, maxWords - 1), ...derived(values).words] : words };
}

export function joined(words: readonly Word[], separator: string): Word {
  if (words.length === 1 && words[0]) return words[0];
  const from = sourcesOf([{ words }]);
  if (words.reduce((length, { text }) => length + text.length + separator.length, 0) > maxText)
    return { text: '$(…)', known: false, from };
  return { text: words.map(({ text }) => text).join(separator), known: words.every((word) => word.known), from };
}

/** Joins pieces end to end; one that holds several values gives a result for each. */
export function concatenated(pieces: readonly Value[], separator = ''): Value {
  const varying = pieces.length <= MOST_SOURCES ? pieces.findIndex(({ words }) => words.length > 1) : -1;
  const fixed = pieces.map(({ words }) => joined(words, ' '));
  const words = pieces[varying]?.words.slice(0, 32).map((word) => joined(fixed.with(varying, word), separator));
  return { words: words ?? [joined(fixed, separator)] };
}

export const textOf = (value: Value | undefined): string | undefined =>
  value?.words.length === 1 && value.words[0]?.known ? value.words[0].text : undefined;

export function operate(operator: string, left: Value, right: Value): Value {
  if (operator === '+') return left.words.length > 1 ? union([left, right]) : concatenated([left, right]);
  if (operator === ',' || operator === '?') return right;
  if (operator === '??' || operator === ':') return union([left, right]);
  if (operator === '-join')
    return single(textOf(left) === '' ? joined(right.words, '') : joined(left.words, textOf(right) ?? ' '));
  const template = textOf(left);
  if (operator === '-f' && template !== undefined) {
    const pieces = template
      .split(/\{(\d+)\}/)
      .map((piece, at) => (at % 2 ? right.words[Number(piece)] : undefined) ?? literal(piece));
    return single(joined(pieces, ''));
  }
  const [pattern, replacement = literal('')] = right.words;
  const plainPattern = operator.endsWith('replace') && pattern?.known && /^[\w #@!~-]+$/.test(pattern.text);
  return plainPattern ? replaced(left, pattern.text, replacement) : derived([left, right]);
}

export function replaced(value: Value, pattern: string, replacement: Word): Value {
  const text = textOf(value);
  if (text === undefined || pattern === '') return derived([value]);
  const whole = joined(text.split(pattern).map(literal), replacement.text);
  return single({ ...whole, known: whole.known && replacement.known });
}
