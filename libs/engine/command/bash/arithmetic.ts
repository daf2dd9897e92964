/** Finds the commands inside arithmetic and `[[ ]]`, where even quoted text and variables' values are evaluated. */
import type { ArithmeticExpression, TestExpression } from 'unbash';
import { withoutSums, type Expand } from './parameters.js';
import { readSubstitutions, substitute } from './scripts.js';
import type { ShellProcess } from './shell-process.js';

const ASSIGNS = /^(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=)$/;
const EVALUATES_OPERANDS = /^-(?:eq|ne|lt|le|gt|ge|v)$/;

export function readArithmetic(expression: ArithmeticExpression, shell: ShellProcess, expand: Expand): void {
  const pending = [expression];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'ArithmeticBinary' || node.type === 'ArithmeticUnary') {
      const target = node.type === 'ArithmeticBinary' ? node.left : node.operand;
      if (target.type === 'ArithmeticWord' && ASSIGNS.test(node.operator)) {
        readOperand(target.value, shell);
        shell.state.forget(target.value);
      }
      pending.push(target);
      if (node.type === 'ArithmeticBinary') pending.push(node.right);
    } else if (node.type === 'ArithmeticTernary') {
      pending.push(node.test, node.consequent, node.alternate);
    } else if (node.type === 'ArithmeticGroup') {
      pending.push(node.expression);
    } else if (node.type === 'ArithmeticCommandExpansion') {
      substitute(node.script, shell);
    } else if (node.parts) {
      const word = expand({ ...node, type: 'Word', text: node.value, value: node.value, parts: node.parts }, shell);
      if (!word.from) readOperand(withoutSums(word), shell);
    } else {
      readOperand(node.value, shell);
    }
  }
}

const OPERATIONS: Readonly<Record<string, (left: bigint, right: bigint) => bigint | undefined>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => (right === 0n ? undefined : left / right),
  '%': (left, right) => (right === 0n ? undefined : left % right),
};
const MOST_OPERATIONS = 32;

/** The value of a sum of plain decimal numbers, as in `kill -9 $((0-1))`. Anything else is unknown. */
export function constantOf(node: ArithmeticExpression, depth = 0): bigint | undefined {
  if (depth > MOST_OPERATIONS) return undefined;
  if (node.type === 'ArithmeticGroup') return constantOf(node.expression, depth + 1);
  if (node.type === 'ArithmeticWord') return /^(?:0|[1-9]\d{0,17})$/.test(node.value) ? BigInt(node.value) : undefined;
  if (node.type !== 'ArithmeticUnary' && node.type !== 'ArithmeticBinary') return undefined;
  const left = node.type === 'ArithmeticBinary' ? constantOf(node.left, depth + 1) : 0n;
  const right = constantOf(node.type === 'ArithmeticBinary' ? node.right : node.operand, depth + 1);
  const result = left === undefined || right === undefined ? undefined : OPERATIONS[node.operator]?.(left, right);
  return result === undefined ? undefined : BigInt.asIntN(64, result);
}

export function readTest(expression: TestExpression, shell: ShellProcess, expand: Expand): void {
  const pending = [expression];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'TestLogical') {
      for (const operand of node.operands) pending.push(operand);
    } else if (node.type === 'TestNot') {
      pending.push(node.operand);
    } else if (node.type === 'TestGroup') {
      pending.push(node.expression);
    } else {
      for (const operand of node.type === 'TestUnary' ? [node.operand] : [node.left, node.right]) {
        const word = expand(operand, shell);
        if (!word.from && EVALUATES_OPERANDS.test(node.operator)) readOperand(withoutSums(word), shell);
      }
    }
  }
}

/** An operand may be `a[$(command)]`, or the name of a variable that holds such a text. */
export function readOperand(text: string, shell: ShellProcess): void {
  readSubstitutions(text, shell);
  for (const value of shell.state.scope.all(text.replace(/^\$/, ''))) {
    if (value?.[0]?.known) readSubstitutions(value[0].text, shell);
  }
}
