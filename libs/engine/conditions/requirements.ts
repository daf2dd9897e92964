/** What a request must hold for a condition to be true, so that a rule with no `match` can still be indexed. */
import type { ASTNode } from '@marcbachmann/cel-js';
import { edge, type Clue, type Field, type Requirement } from '../rules/fields.js';
import { comparisonOf, nameOf, textOf } from './syntax.js';
import { contextFields } from './variables.js';

const textFields: readonly Field[] = [
  'kind',
  'program',
  'agent.name',
  'agent.fleet',
  'agent.owner',
  ...contextFields.map((field) => `context.${field}` as const),
];

/** What surrounds a text in a value that equals it, starts with it, and so on. */
const surroundings = new Map([
  ['==', [edge, edge]],
  ['startsWith', [edge, '']],
  ['endsWith', ['', edge]],
  ['contains', ['', '']],
]);

const partsOf = (text: string): string[] =>
  text
    .split(/[^\0-\x7f]/)
    .filter(Boolean)
    .map((part) => part.toLowerCase());

/** `item` is the name by which a loop over `args` knows each of them. */
function clueOf(name: string | undefined, test: string, text: string | undefined, item?: string): Clue | undefined {
  const [before, after] = surroundings.get(test) ?? [];
  if (before === undefined || !text || name === undefined) return undefined;
  const field = name === item ? 'args' : item === undefined && textFields.find((known) => known === name);
  if (field) return { field, parts: partsOf(before + text + after) };
  const label = item === undefined && /^agent\.labels\.(.*)/s.exec(name)?.[1];
  if (!label) return undefined;
  const start = `${edge}${label}=`;
  return {
    field: 'agent.labels',
    parts: before ? partsOf(start + text + after) : [...partsOf(start), ...partsOf(text + after)],
  };
}

const anyOf = (clues: readonly (Clue | undefined)[]): Requirement[] =>
  clues.every((clue) => clue !== undefined) ? [clues] : [];

/** In CEL one false side makes `&&` false even if the other fails, so leaving such a rule out changes nothing. */
export function requirementsOf(node: ASTNode, item?: string): Requirement[] {
  if (node.op === '&&') return node.args.flatMap((side) => requirementsOf(side, item));
  if (node.op === '||') {
    const [left, right] = node.args.map((side) => requirementsOf(side, item)[0]);
    return left && right ? [[...left, ...right]] : [];
  }
  if (node.op === 'rcall') {
    const [test, receiver, [first, body]] = node.args;
    if (test === 'exists' && nameOf(receiver) === 'args' && item === undefined && first && body)
      return requirementsOf(body, nameOf(first));
    return anyOf([clueOf(nameOf(receiver), test, textOf(first), item)]);
  }
  if (node.op === 'in' && nameOf(node.args[1]) === 'args' && item === undefined)
    return anyOf([clueOf('arg', '==', textOf(node.args[0]), 'arg')]);
  const compared = node.op === '!=' ? undefined : comparisonOf(node);
  return compared ? anyOf(compared.texts.map((text) => clueOf(compared.name, '==', text, item))) : [];
}
