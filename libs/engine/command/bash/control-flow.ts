/** Follows lists, pipelines, conditionals and loops, taking every way that they could go. */
import type { AndOr, CompoundList, For, If, Pipeline, PipelineNode, Select, Statement } from 'unbash';
import { sourcesOf, unknown, type Input, type Word } from '../invocation.js';
import { readArithmetic, readTest } from './arithmetic.js';
import { readRedirects } from './redirects.js';
import { runCommand } from './simple-command.js';
import { Slot } from './state.js';
import type { Walker } from './walker.js';

/** After these, what follows `&&` is taken to run. */
const RARELY_FAILS = new Set([undefined, 'cd', 'pushd', 'mkdir', 'export', 'echo', 'set', 'true']);
const MOST_SOURCES = 16;

export function runStatements(statements: readonly Statement[], walker: Walker): void {
  for (const { command, background } of statements) {
    if (background) walker.concurrently(() => runNode(command, walker));
    else runNode(command, walker);
  }
}

export function runNode(node: PipelineNode | AndOr | CompoundList, walker: Walker): void {
  const { scope } = walker.state;
  walker.analyser.spend(4);
  switch (node.type) {
    case 'Command': {
      const error = walker.script.overlookedError(node);
      if (error) walker.syntaxError(error, node.pos);
      return scope.explore(() => runCommand(node, walker));
    }
    case 'CompoundList':
      return walker.analyser.nested(() => runStatements(node.commands, walker));
    case 'Pipeline':
      return runPipeline(node, walker);
    case 'AndOr':
      return runAndOr(node, walker);
    case 'BraceGroup':
      return runNode(node.body, walker);
    case 'Subshell':
      return void scope.isolated(() => walker.untilExit(() => runNode(node.body, walker)));
    case 'Coproc':
      return walker.concurrently(() => runNode(node.body, walker));
    case 'Redirected':
      return scope.explore(() =>
        walker.redirected(node, readRedirects(node.redirects, walker), () => runNode(node.command, walker)),
      );
    case 'Function':
      return walker.state.define({ node, script: walker.script, called: false });
    case 'If':
      return runIf(node, walker);
    case 'Case':
      walker.conditions++;
      scope.explore(() => {
        for (const word of [node.word, ...node.items.flatMap((item) => item.pattern)]) walker.words.value(word);
      });
      for (const { body } of node.items) scope.maybe(() => runNode(body, walker));
      return;
    case 'For':
    case 'Select':
      return scope.explore(() => runFor(node, walker));
    case 'While':
      return repeat(walker, () => {
        runNode(node.clause, walker);
        runNode(node.body, walker);
      });
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) {
        if (part) scope.explore(() => readArithmetic(part, walker.words));
      }
      return repeat(walker, () => runNode(node.body, walker));
    case 'TestCommand':
      walker.conditions++;
      return scope.explore(() => readTest(node.expression, walker.words));
    case 'ArithmeticCommand':
      walker.conditions++;
      return scope.explore(() => node.expression && readArithmetic(node.expression, walker.words));
  }
}

function runPipeline({ commands }: Pipeline, walker: Walker): void {
  if (commands.length === 1 && commands[0]) return runNode(commands[0], walker);
  const outer = walker.input;
  commands.forEach((command, index) => {
    const stage = () => walker.concurrently(() => runNode(command, walker));
    if (index === commands.length - 1) return stage();
    const { from: own, output } = walker.capture(stage);
    walker.credit(own);
    const from = index === 0 ? own : [...(sourcesOf(walker.input) ?? []), ...own].slice(-MOST_SOURCES);
    walker.input = (output ? { kind: 'text', text: { ...output, from } } : { kind: 'pipe', from }) satisfies Input;
  });
  walker.input = outer;
}

function runAndOr({ commands, operators }: AndOr, walker: Walker): void {
  let at = 0;
  const runWhile = (goesOn: (last: PipelineNode) => boolean) => {
    for (let command = commands[at]; command; command = commands[at]) {
      runNode(command, walker);
      if (operators[at++] !== '&&' || !goesOn(command)) return;
    }
  };
  runWhile((last) => last.type === 'Command' && RARELY_FAILS.has(last.name?.text));
  while (at < commands.length) walker.state.scope.maybe(() => runWhile(() => true));
}

function runIf(node: If, walker: Walker): void {
  const branches = [node, ...node.elif];
  for (const { clause } of branches) runNode(clause, walker);
  walker.state.scope.either([
    ...branches.map((branch) => () => runNode(branch.then, walker)),
    () => node.else && runNode(node.else, walker),
  ]);
}

function runFor({ name, wordlist, body }: For | Select, walker: Walker): void {
  const { state } = walker;
  walker.conditions++;
  const words = wordlist?.flatMap((word) => walker.words.fields(word)) ?? state.scope.get(Slot.positional);
  const values = words?.length ? words : [unknown(`$${name.value}`)];
  const sample = isCount(values) && wordlist?.length === 1 ? ends(values) : values;
  const rounds = () => {
    for (const value of sample) {
      state.set(name.value, [value]);
      runNode(body, walker);
    }
  };
  // `break` may end it after any round, and a pattern or an unknown word may stand for many.
  const assigned = state.scope.maybe(rounds).grown.filter((variable) => variable !== name.value);
  const isOpenEnded = sample !== values || values.some((word) => word.glob || !word.known);
  if (isOpenEnded && assigned.length > 0 && !walker.repeating) repeat(walker, rounds);
}

/** The rounds of `for i in {1..500}` differ in nothing that matters. */
const isCount = (words: readonly Word[]): boolean => words.length > 8 && words.every(({ text }) => /^\d+$/.test(text));
const ends = (words: readonly Word[]): Word[] => [...words.slice(0, 2), ...words.slice(-1)];

const isVariable = (name: string): boolean => /^\w+$/.test(name);

/** Each round sees what those before it assigned. If that has not settled after two, it becomes unknown. */
function repeat(walker: Walker, round: () => void): void {
  const { scope } = walker.state;
  if (scope.maybe(round).grown.length === 0 || walker.repeating) return;
  walker.repeating = true;
  const { assigned, grown } = scope.maybe(round);
  if (grown.some(isVariable)) {
    for (const name of assigned.filter(isVariable)) scope.widen(name);
    scope.maybe(round);
  }
  walker.repeating = false;
}
