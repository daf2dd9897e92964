/** Checks a condition before it is published. */
import type { ASTNode } from '@marcbachmann/cel-js';
import { closest, distance } from 'fastest-levenshtein';
import { TooCostly } from '../effort.js';
import { checkRegexSyntax } from '../guards/regex.js';
import { compileCondition } from './condition.js';
import { cel, summaryOf } from './environment.js';
import { childrenOf, comparisonOf, conditionCalls, nameOf, nodesOf, textOf, timeParts } from './syntax.js';
import { variableNames, variableValues } from './variables.js';

const MAX_LENGTH = 2000;
const MAX_TIME_LENGTH = 64;

const functions = [...new Set(Object.values(conditionCalls).flat())];

export interface ConditionProblem {
  /** Where in the condition, from 0. */
  readonly offset: number;
  readonly message: string;
}

const at = ({ start }: ASTNode, message: string): ConditionProblem => ({ offset: start, message });

function suggest(word: string, candidates: readonly string[]): string {
  const likely = candidates.find((candidate) => candidate.endsWith(`.${word}`)) ?? closest(word, candidates);
  const isClose = likely.endsWith(`.${word}`) || distance(word, likely) <= 3;
  return isClose ? `did you mean ${likely}?` : `use one of ${candidates.join(', ')}`;
}

/** The first thing that is wrong with it, if anything is. */
export function checkCondition(source: string): ConditionProblem | undefined {
  if (source.length > MAX_LENGTH)
    return { offset: 0, message: `it is longer than ${MAX_LENGTH} characters; make several rules of it` };
  try {
    const parsed = cel().parse(source);
    const problem = nodesOf(parsed.ast).flatMap((node) => checkCall(node) ?? checkComparison(node) ?? [])[0];
    if (problem) return problem;
    const whole = wholeContextIn(parsed.ast);
    if (whole) return at(whole, 'context is read by its fields, such as context.branch');
    const { type, error } = parsed.check();
    if (error) throw error;
    if (type !== 'bool' && type !== 'dyn')
      return {
        offset: 0,
        message: `its value has the type ${type}, and must be true or false; compare it with something`,
      };
    compileCondition(source);
    return undefined;
  } catch (error) {
    if (error instanceof TooCostly) throw error;
    return explain(error, source);
  }
}

function explain(error: unknown, source: string): ConditionProblem {
  const { code, range, node } = error as { code?: string; range?: { start: number }; node?: ASTNode };
  const offset = Math.min(range?.start ?? 0, source.length);
  const name = (code === 'unknown_variable' || code === 'no_such_key') && node && nameOf(node);
  if (name) return { offset, message: `there is no variable "${name}"; ${suggest(name, variableNames)}` };
  const summary = summaryOf(error).replace(/^\w/, (initial) => initial.toLowerCase());
  const remedy = code?.includes('overload')
    ? 'the types do not fit'
    : 'write CEL, such as agent.fleet == "web" && !read_only';
  return { offset, message: `${summary}; ${remedy}` };
}

function checkCall(node: ASTNode): ConditionProblem | undefined {
  if (node.op !== 'call' && node.op !== 'rcall') return undefined;
  const [name] = node.args;
  const [argument] = node.op === 'call' ? node.args[1] : node.args[2];
  if (!functions.includes(name)) {
    const offset = node.op === 'call' ? node.start : node.input.indexOf(name, node.args[1].end);
    return { offset, message: `there is no function "${name}"; ${suggest(name, functions)}` };
  }
  if (!argument) return undefined;
  const tested = name === 'has' && nameOf(argument);
  if (tested && variableNames.includes(tested))
    return at(node, `has(${tested}) is always true; compare its value, which is empty if it is not set`);
  if (node.op === 'call' && !conditionCalls.functions.includes(name))
    return at(node, `${name} follows the value that it works on; write VALUE.${name}(…)`);

  const text = textOf(argument);
  if (text === undefined)
    return /^(?:matches|split|duration)$/.test(name) ? at(argument, `${name} takes only a text in quotes`) : undefined;
  const why = name === 'matches' ? checkRegexSyntax(text) : checkTime(name, text);
  return why === undefined ? undefined : at(argument, why);
}

/** The library would notice a wrong one only when a request arrives. */
function checkTime(name: string, text: string): string | undefined {
  const [call, example] = timeParts.includes(name)
    ? [`timestamp(0).${name}`, 'a time zone, such as "Europe/Berlin"']
    : [name, { timestamp: 'a time, such as "2027-01-04T00:00:00Z"', duration: 'a duration, such as "90m"' }[name]];
  if (example === undefined) return undefined;
  try {
    if (text.length <= MAX_TIME_LENGTH) return void cel().evaluate(`${call}(kind)`, { kind: text });
  } catch {
    // The example says more than the library's message.
  }
  return `"${text.slice(0, MAX_TIME_LENGTH)}" is not ${example}`;
}

/** Which fields a condition reads must be plain to see, as a command can change each. */
function wholeContextIn(node: ASTNode): ASTNode | undefined {
  const name = nameOf(node);
  if (name !== undefined) return name === 'context' ? node : undefined;
  return childrenOf(node).map(wholeContextIn).find(Boolean);
}

function checkComparison(node: ASTNode): ConditionProblem | undefined {
  const compared = comparisonOf(node);
  if (!compared) return undefined;
  const { name, texts, literal } = compared;
  return texts.flatMap((text) => {
    const why = whyNever(name, text);
    return why ? at(literal, `${name} is never "${text}"; ${why}`) : [];
  })[0];
}

function whyNever(name: string, text: string): string | undefined {
  if (name === 'program')
    return /[A-Z/]|\.exe$| /.test(text) ? 'it is a base name in lower case, and the arguments are in args' : undefined;
  const values = variableValues.get(name);
  return values && !values.includes(text) ? suggest(text, values) : undefined;
}
