/** What the outcome of a test tells about variables: after `[ -n "$dir" ]` succeeds, `dir` is not empty. */
import type { AndOr, CompoundList, PipelineNode, TestExpression, Word as WordNode } from 'unbash';
import type { ShellState } from './state.js';

/** A text that a variable cannot hold. */
export interface Exclusion {
  readonly name: string;
  readonly text: string;
}

interface Outcomes {
  readonly success: readonly Exclusion[];
  readonly failure: readonly Exclusion[];
}

const NOTHING: Outcomes = { success: [], failure: [] };
const VARIABLE = /^("?)(x?)\1?("?)\$(?:([A-Za-z_]\w*|[1-9])|\{(\w+)(?::?-)?\})"?$/i;
const NEEDS_A_NAME = /^-[ndefrswxLh]$/;
/** The values that turn a harmless path into a critical one. No other is ruled out, so a misjudged test costs little. */
const EMPTY_OR_ROOT = /^\/?$/;
const MOST_OPERANDS = 32;

const negated = ({ success, failure }: Outcomes): Outcomes => ({ success: failure, failure: success });

export const shared = (one: readonly Exclusion[], other: readonly Exclusion[]): Exclusion[] =>
  one.filter(({ name, text }) => other.some((each) => each.name === name && each.text === text));

function combined(left: Outcomes, operator: string | undefined, right: Outcomes): Outcomes {
  if (operator === '||') return negated(combined(negated(left), '&&', negated(right)));
  return {
    success: [...left.success, ...right.success],
    failure: shared(left.failure, [...left.success, ...right.failure]),
  };
}

/** `"$name"`, or `"x$name"` as old scripts write it. */
export function variableIn({ text }: WordNode): { name: string; prefix: string; quoted: boolean } | undefined {
  const [, , prefix = '', , plain, name = plain] = VARIABLE.exec(text) ?? [];
  return name === undefined ? undefined : { name, prefix, quoted: text.endsWith('"') };
}

/** The text of a word that stands for an empty value or the root, after a prefix. */
export function emptyOrRoot({ text }: WordNode, prefix = ''): string | undefined {
  const plain = text.replace(/^(["'])(.*)\1$/, '$2');
  return plain.startsWith(prefix) && EMPTY_OR_ROOT.test(plain.slice(prefix.length))
    ? plain.slice(prefix.length)
    : undefined;
}

/** Where words are split, an empty unquoted variable vanishes, and `[ -n $x ]` succeeds. */
function unary(operator: string, operand: WordNode, splits: boolean): Outcomes {
  const variable = variableIn(operand);
  if (!variable || variable.prefix) return NOTHING;
  const isSet: Outcomes = { success: [{ name: variable.name, text: '' }], failure: [] };
  if (operator === '-z') return negated(isSet);
  return NEEDS_A_NAME.test(operator) && (variable.quoted || !splits) ? isSet : NOTHING;
}

function binary(left: WordNode, operator: string, right: WordNode, splits: boolean): Outcomes {
  const [variable, other] = variableIn(left) ? [variableIn(left), right] : [variableIn(right), left];
  const text = variable && emptyOrRoot(other, variable.prefix);
  if (!variable || text === undefined || (splits && !variable.quoted && !variable.prefix)) return NOTHING;
  const differs: Outcomes = { success: [{ name: variable.name, text }], failure: [] };
  return operator === '!=' ? differs : /^==?$/.test(operator) ? negated(differs) : NOTHING;
}

/** The operands of `test` or `[`. */
function ofOperands(words: readonly WordNode[]): Outcomes {
  for (const [joiner, operator] of Object.entries({ '-o': '||', '-a': '&&' })) {
    const at = words.findIndex(({ text }) => text === joiner);
    if (at > 0) return combined(ofOperands(words.slice(0, at)), operator, ofOperands(words.slice(at + 1)));
  }
  const [first, second, third, ...more] = words;
  if (first?.text === '!') return negated(ofOperands(words.slice(1)));
  if (!first || more.length > 0) return NOTHING;
  if (!second) return unary('-n', first, false);
  return third ? binary(first, second.text, third, true) : unary(first.text, second, true);
}

function ofExpression(node: TestExpression): Outcomes {
  if (node.type === 'TestUnary') return unary(node.operator, node.operand, false);
  if (node.type === 'TestBinary') return binary(node.left, node.operator, node.right, false);
  if (node.type === 'TestGroup') return ofExpression(node.expression);
  if (node.type === 'TestNot') {
    return node.negations.length % 2 ? negated(ofExpression(node.operand)) : ofExpression(node.operand);
  }
  if (node.operands.length > MOST_OPERANDS) return NOTHING;
  return node.operands.map(ofExpression).reduce((left, right) => combined(left, node.operator, right));
}

/** Nothing unless it is made of tests alone, since any other command may assign the variables again. */
export function outcomesOf(node: PipelineNode | AndOr | CompoundList, state: ShellState): Outcomes | undefined {
  switch (node.type) {
    case 'TestCommand':
      return ofExpression(node.expression);
    case 'Command': {
      const name = node.name?.text;
      if ((name !== '[' && name !== 'test') || node.redirects.length > 0 || state.isRedefined(name)) return undefined;
      const words = node.args.filter((word) => word.type === 'Word');
      if (words.length > MOST_OPERANDS || words.some(({ value }) => value === '(')) return NOTHING;
      return ofOperands(name === '[' ? words.slice(0, -1) : words);
    }
    case 'Pipeline': {
      const only = node.commands.length === 1 && node.commands[0] ? outcomesOf(node.commands[0], state) : undefined;
      return only && node.prefixes.filter(({ type }) => type === 'Negation').length % 2 ? negated(only) : only;
    }
    case 'CompoundList': {
      const last = node.commands.at(-1);
      return last && !last.background ? outcomesOf(last.command, state) : undefined;
    }
    case 'AndOr': {
      const { count, outcomes } = leadingTests(node, state);
      return count === node.commands.length ? outcomes : undefined;
    }
    default:
      return undefined;
  }
}

/** The tests with which a list starts, taken together. */
export function leadingTests({ commands, operators }: AndOr, state: ShellState): { count: number; outcomes: Outcomes } {
  let [count, outcomes] = [0, NOTHING];
  for (const command of commands.slice(0, MOST_OPERANDS)) {
    const next = outcomesOf(command, state);
    if (!next) break;
    outcomes = count === 0 ? next : combined(outcomes, operators[count - 1], next);
    count++;
  }
  return { count, outcomes };
}
