/** Parameter expansion: `$x`, `${x:-default}`, `${x%suffix}`, `${list[@]}` and the rest. */
import type { ParameterExpansionPart, ParameterOperation, Word as WordNode } from 'unbash';
import { compileShellGlob } from '../../glob.js';
import { joinWords, literal, unknown, withText, type Word } from '../invocation.js';
import { RULED_OUT } from './scope.js';
import { readSubstitutions } from './scripts.js';
import type { ShellProcess } from './shell-process.js';
import { Slot, type ShellState } from './state.js';
import type { Value } from './values.js';

/** `expandValue` of words.ts, which is passed down because an operand is itself a word. */
export type Expand = (node: WordNode, shell: ShellProcess) => Word;

const EMPTY = literal('');
/** Matching a pattern against every piece of a value takes more than linear time, so long values become unknown. */
const LONGEST_MATCHED = 256;

/** An unknown sum keeps its spelling, but it has been read where it stood, and all it leaves is a number. */
export const withoutSums = ({ text, known }: Word): string => (known ? text : text.replaceAll('$((', '(('));

export function expandVariable(name: string, state: ShellState): Value {
  const value = lookUp(name, state);
  if (!value) return [unknown(`$${name}`)];
  return name === '@' || value.length > 0 ? value : [EMPTY];
}

function lookUp(name: string, state: ShellState): Value | undefined {
  if (!/^(?:[@*#]|[1-9]\d*)$/.test(name)) return state.get(name)?.slice(0, 1);
  const all = state.scope.get(Slot.positional);
  if (!all || all === RULED_OUT || name === '@') return all;
  if (name === '#') return [literal(String(all.length))];
  return name === '*' ? [joinWords(all)] : all.slice(Number(name) - 1, Number(name));
}

export function expandParameter(part: ParameterExpansionPart, shell: ShellProcess, expand: Expand): Value {
  const { state } = shell;
  const index = part.index && expand(part.index, shell);
  if (index) readSubstitutions(withoutSums(index), shell);
  let value = index ? element(part.parameter, index, state) : lookUp(part.parameter, state);
  if (part.prefix === '!') value = value?.[0]?.known && !index ? lookUp(value[0].text, state) : undefined;
  const isList = part.parameter === '@' || index?.text === '@';
  const result = part.operation ? operate(part, part.operation, value, isList, shell, expand) : value;
  if (!result || part.prefix === '#') return [unknown(part.text, value?.[0]?.from)];
  return isList || result.length > 0 ? result : [EMPTY];
}

function element(name: string, index: Word, state: ShellState): Value | undefined {
  const all = state.get(name);
  if (!all || index.text === '@') return all;
  if (index.text === '*') return [joinWords(all)];
  const keyed = state.scope.get(Slot.key(name, index.text));
  if (keyed) return keyed;
  const at = index.known && /^-?\d+$/.test(index.text) ? Number(index.text) : undefined;
  const chosen = all.at(at ?? state.scope.choose(Slot.key(name, index.text), Math.max(all.length, 1)));
  return chosen ? [chosen] : [];
}

function operate(
  part: ParameterExpansionPart,
  operation: ParameterOperation,
  value: Value | undefined,
  isList: boolean,
  shell: ShellProcess,
  expand: Expand,
): Value | undefined {
  const edit = (change: (text: string) => string, ...needed: Word[]) => {
    if (!value?.every((word) => word.known && word.text.length <= LONGEST_MATCHED)) return undefined;
    if (!needed.every((word) => word.known)) return undefined;
    shell.analyser.spend(
      value.reduce((sum, { text }) => sum + text.length * (operation.type === 'Replace' ? text.length >> 2 : 4), 0),
    );
    return value.map((word) => withText(word, change(word.text)));
  };
  switch (operation.type) {
    case 'Default':
      return withDefault(part, operation.operator, value, expand(operation.operand, shell), shell.state);
    case 'Remove': {
      const pattern = expand(operation.operand, shell);
      return edit((text) => remove(text, operation.operator, pattern.text), pattern);
    }
    case 'Replace': {
      const pattern = expand(operation.pattern, shell);
      const by = expand(operation.replacement, shell);
      return edit((text) => replace(text, operation.operator, pattern.text, by.text), pattern, by);
    }
    case 'Slice': {
      const offset = integer(expand(operation.offset, shell));
      const length = operation.length ? integer(expand(operation.length, shell)) : Infinity;
      if (Number.isNaN(offset + length)) return undefined;
      if (!isList) return edit((text) => text.slice(offset).slice(0, length));
      return value?.slice(part.parameter === '@' && offset > 0 ? offset - 1 : offset).slice(0, length);
    }
    case 'CaseModification':
      if (operation.operand) expand(operation.operand, shell);
      return edit((text) => changeCase(text, operation.operator));
    case 'Transform': {
      const kind = operation.operand.text;
      if (kind === 'P') for (const word of value ?? []) readSubstitutions(word.text, shell);
      return kind === 'L' || kind === 'U' ? edit((text) => changeCase(text, kind === 'L' ? ',,' : '^^')) : undefined;
    }
    default:
      return undefined;
  }
}

function withDefault(
  part: ParameterExpansionPart,
  operator: string,
  value: Value | undefined,
  operand: Word,
  state: ShellState,
): Value | undefined {
  if (operator === ':?' && !part.index && !part.prefix) {
    state.ruleOut(part.parameter, '');
    return value?.every((word) => word.text === '') ? RULED_OUT : value;
  }
  if (operator.endsWith('?')) return value;
  // One choice serves every unknown variable of a command: all of them set, or none.
  const isSet = value
    ? value.some((word) => word.text !== '' || !operator.startsWith(':'))
    : operand.text === '' || state.scope.choose(':-', 2) === 0;
  if (operator.endsWith('+')) return isSet ? [operand] : [];
  if (isSet) return value ?? [unknown(`$${part.parameter}`)];
  if (operator.endsWith('=')) state.set(part.parameter, [operand]);
  return [operand];
}

const integer = ({ text, known }: Word): number => (known ? Number(text.replace(/[()]/g, '')) : NaN);

function changeCase(text: string, operator: string): string {
  const end = operator.length === 1 ? 1 : text.length;
  const head = text.slice(0, end);
  return (operator[0] === '^' ? head.toUpperCase() : head.toLowerCase()) + text.slice(end);
}

function remove(text: string, operator: string, pattern: string): string {
  const matches = compileShellGlob(pattern);
  const fromStart = operator[0] === '#';
  for (let step = 0; step <= text.length; step++) {
    const length = operator.length === 1 ? step : text.length - step;
    const cut = fromStart ? length : text.length - length;
    if (matches(fromStart ? text.slice(0, cut) : text.slice(cut)))
      return fromStart ? text.slice(cut) : text.slice(0, cut);
  }
  return text;
}

function replace(text: string, operator: string, pattern: string, by: string): string {
  if (operator === '/#' || operator === '/%') {
    const rest = remove(text, operator === '/#' ? '##' : '%%', pattern);
    if (rest === text && pattern !== '') return text;
    return operator === '/#' ? by + rest : rest + by;
  }
  const matches = compileShellGlob(pattern);
  let result = '';
  for (let start = 0; start < text.length;) {
    let end = text.length;
    while (end > start && !matches(text.slice(start, end))) end--;
    if (end > start && operator === '/') return result + by + text.slice(end);
    result += end > start ? by : text.charAt(start);
    start = Math.max(end, start + 1);
  }
  return result;
}
