/** Looks at the syntax tree of a condition. */
import type { ASTNode } from '@marcbachmann/cel-js';

const words = (text: string): string[] => text.split(' ');

/** The macros that run an expression for each item of a list. */
export const loops = words('all exists exists_one filter map');

/** The parts of a timestamp, each of which may be given a time zone. */
export const timeParts = words(
  'getFullYear getMonth getDate getDayOfWeek getDayOfMonth getDayOfYear getHours getMinutes getSeconds',
);

/** What a condition may call: those whose work `metering.ts` can bound. */
export const conditionCalls = {
  functions: words('has size int double string bool dyn type timestamp duration'),
  methods: [
    ...words('startsWith endsWith contains matches size lowerAscii upperAscii trim split join substring'),
    ...loops,
    ...timeParts,
  ],
};

export function childrenOf(node: ASTNode): readonly ASTNode[] {
  switch (node.op) {
    case 'value':
    case 'id':
      return [];
    case '.':
    case '.?':
      return [node.args[0]];
    case '!_':
    case '-_':
      return [node.args];
    case 'call':
      return node.args[1];
    case 'rcall':
      return [node.args[1], ...node.args[2]];
    case 'map':
      return node.args.flat();
    default:
      return node.args;
  }
}

export const nodesOf = (node: ASTNode): ASTNode[] => [node, ...childrenOf(node).flatMap(nodesOf)];

export const textOf = (node: ASTNode | undefined): string | undefined =>
  node?.op === 'value' && typeof node.args === 'string' ? node.args : undefined;

/** The texts of a list that holds nothing else. */
export function textsOf(node: ASTNode): string[] | undefined {
  const texts = node.op === 'list' ? node.args.map(textOf) : [undefined];
  return texts.every((text) => text !== undefined) ? texts : undefined;
}

/** `agent.labels.tier` for that variable, however its fields are selected; undefined for any other expression. */
export function nameOf(node: ASTNode): string | undefined {
  if (node.op === 'id') return node.args;
  if (node.op !== '.' && node.op !== '[]') return undefined;
  const [owner, field] = [nameOf(node.args[0]), node.op === '.' ? node.args[1] : textOf(node.args[1])];
  return owner === undefined || field === undefined ? undefined : `${owner}.${field}`;
}

/** For `NAME == "text"`, either way round, and `NAME in ["text", …]`. */
export function comparisonOf(node: ASTNode): { name: string; texts: string[]; literal: ASTNode } | undefined {
  if (node.op !== '==' && node.op !== '!=' && node.op !== 'in') return undefined;
  const [left, right] = node.args;
  const [variable, literal] = node.op !== 'in' && left.op === 'value' ? [right, left] : [left, right];
  const [name, text] = [nameOf(variable), textOf(literal)];
  const texts = node.op === 'in' ? textsOf(literal) : text === undefined ? undefined : [text];
  return name === undefined || texts === undefined ? undefined : { name, texts, literal };
}
