/**
 * Makes a condition count its work. The library has no limit on steps, and its `matches` backtracks, so a condition is
 * rewritten to call functions of ours wherever it reads a value, loops or searches.
 */
import type { ASTNode } from '@marcbachmann/cel-js';
import { spend } from '../effort.js';
import { compileRegex } from '../guards/regex.js';
import { childrenOf, loops, nameOf, timeParts } from './syntax.js';

/** Units of effort. */
const COST = { value: 1, character: 0.02, comparison: 0.004, timeZone: 400 };

const costs = new WeakMap<object, number>();

/** The library makes a plain object of a map that the condition writes out. */
const partsOf = (value: object): unknown[] =>
  Array.isArray(value) ? value : (value instanceof Map ? [...value] : Object.entries(value)).flat();

/** No function makes more of a value than a few times its size, so paying for each value that is read bounds them all. */
function costOf(value: unknown): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return COST.value + COST.character * value.length;
  if (typeof value !== 'object' || value === null) return COST.value;
  let cost = costs.get(value);
  if (cost === undefined) {
    cost = partsOf(value).reduce((sum: number, part) => sum + costOf(part), COST.value);
    costs.set(value, cost);
  }
  return cost;
}

function paying<T>(units: number, value: T): T {
  spend(units);
  return value;
}

const lengthOf = (items: unknown): number =>
  Array.isArray(items) ? items.length : items instanceof Map ? items.size : Object.keys(items ?? {}).length;

/** What a rewritten condition calls, by signature. */
export const meteredFunctions = {
  'read(A): A': (value: unknown) => paying(costOf(value), value),
  'looped(A, int): A': (items: unknown, steps: bigint) => paying(lengthOf(items) * Number(steps), items),
  'zone(string): string': (name: string) => paying(COST.timeZone, name),
  'label(map<string, string>, string): string': (labels: ReadonlyMap<string, string>, name: string) =>
    labels.get(name) ?? '',
  'matchesRe2(string, string): bool': (text: string, pattern: string) => compileRegex(pattern).test(text),
  'containsText(string, string): bool': (text: string, part: string) =>
    paying(COST.comparison * text.length * Math.min(part.length, text.length), text).includes(part),
  'joined(list<string>, string): string': (items: readonly string[], separator: string) =>
    paying(items.length * costOf(separator), items).join(separator),
};

const replacements = new Map([
  ['matches', 'matchesRe2'],
  ['contains', 'containsText'],
  ['join', 'joined'],
]);

/** A message about the rewritten condition, with the names that its author wrote. */
export const asWritten = (message: string): string =>
  [...replacements].reduce((text, [name, ours]) => text.replaceAll(`'${ours}(`, `'${name}(`), message);

const listed = (nodes: readonly ASTNode[]): string => nodes.map(metered).join(', ');

/** The condition as a new text, which has the same value. A label that is not set reads as empty in it. */
export function metered(node: ASTNode): string {
  switch (node.op) {
    case 'value':
      return node.input.slice(node.start, node.end);
    case 'id':
    case '.':
    case '.?':
    case '[]':
    case '[?]':
      return `read(${selection(node)})`;
    case '!_':
    case '-_':
      return `(${node.op[0]}${metered(node.args)})`;
    case 'list':
      return `[${listed(node.args)}]`;
    case 'map':
      return `{${node.args.map((entry) => entry.map(metered).join(': ')).join(', ')}}`;
    case '?:':
      return `(${metered(node.args[0])} ? ${metered(node.args[1])} : ${metered(node.args[2])})`;
    case 'call': {
      const [name, args] = node.args;
      return name === 'has' ? `has(${args.map(nameOf).join()})` : `${name}(${listed(args)})`;
    }
    case 'rcall':
      return method(...node.args);
    default:
      return `(${operandsOf(node).map(metered).join(` ${node.op} `)})`;
  }
}

/** A long row of `||` stays flat, since the parser limits how deep brackets go. */
function operandsOf(node: ASTNode): readonly ASTNode[] {
  if (node.op !== '||' && node.op !== '&&') return childrenOf(node);
  const [left, right] = node.args;
  return left.op === node.op ? [...operandsOf(left), right] : node.args;
}

/** Only the value at the end of a selection is paid for, and not the whole that it is taken from. */
function selection(node: ASTNode): string {
  if (node.op === 'id') return node.args;
  if (node.op !== '.' && node.op !== '[]') return metered(node);
  const owner = selection(node.args[0]);
  if (nameOf(node.args[0]) === 'agent.labels')
    return `label(${owner}, ${node.op === '.' ? `"${node.args[1]}"` : metered(node.args[1])})`;
  return node.op === '.' ? `${owner}.${node.args[1]}` : `${owner}[${metered(node.args[1])}]`;
}

function method(name: string, receiver: ASTNode, args: readonly ASTNode[]): string {
  const [first, ...body] = args;
  if (!first) return `${metered(receiver)}.${name}()`;
  if (loops.includes(name)) {
    const steps = listed(body);
    return `looped(${metered(receiver)}, ${Math.ceil(steps.length / 8)}).${name}(${selection(first)}, ${steps})`;
  }
  const replacement = replacements.get(name);
  if (replacement) return `${replacement}(${listed([receiver, ...args])})`;
  return `${metered(receiver)}.${name}(${timeParts.includes(name) ? `zone(${listed(args)})` : listed(args)})`;
}
