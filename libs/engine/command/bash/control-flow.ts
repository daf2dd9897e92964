/** Follows lists, pipelines, conditionals and loops, taking every way that they could go. */
import type { AndOr, Case, CompoundList, For, If, Pipeline, PipelineNode, Select, Statement, While } from 'unbash';
import { sourcesOf, unknown, type Input, type Word } from '../invocation.js';
import { readArithmetic, readTest } from './arithmetic.js';
import { leadingTests, outcomesOf, shared, variableIn, emptyOrRoot, type Exclusion } from './conditions.js';
import { leaves, rarelyFails } from './guard-clauses.js';
import { readRedirects } from './redirects.js';
import { MOST_VALUES } from './scope.js';
import { runCommand, runMerged } from './simple-command.js';
import { Slot } from './state.js';
import type { Walker } from './shell-process.js';

type Node = PipelineNode | AndOr | CompoundList;

/** One way through a conditional, with what the tests on that way have ruled out. */
interface Branch {
  readonly given: readonly Exclusion[];
  readonly body?: Node;
}

/** Rounds of a loop, over all the lists that it may be given, that are followed one by one. */
const MOST_ROUNDS = 32;
const MOST_SOURCES = 16;

export function runStatements(statements: readonly Statement[], walker: Walker): void {
  for (const { command, background } of statements) {
    if (background) walker.concurrently(() => runNode(command, walker));
    else runNode(command, walker);
  }
}

export function runNode(node: Node, walker: Walker): void {
  if (walker.script === walker.root) walker.analyser.budget.afford(node.type === 'Command' ? node.end - node.pos : 0);
  walker.attempt(node, () => follow(node, walker));
}

function follow(node: Node, walker: Walker): void {
  const { scope } = walker.state;
  walker.analyser.spend(4);
  switch (node.type) {
    case 'Command': {
      const error = walker.script.overlookedError(node);
      if (error) walker.syntaxError(error, node.pos);
      if (walker.analyser.budget.merging) return runMerged(node, walker);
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
      return runCase(node, walker);
    case 'For':
    case 'Select':
      return inLoop(walker, () => runFor(node, walker));
    case 'While':
      return inLoop(walker, () => runWhile(node, walker));
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) {
        if (part) scope.explore(() => readArithmetic(part, walker.words));
      }
      return inLoop(walker, () => repeat(walker, () => runNode(node.body, walker)));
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

function runAndOr(node: AndOr, walker: Walker): void {
  const { commands, operators } = node;
  let at = 0;
  const runWhile = (goesOn: (last: PipelineNode) => boolean) => {
    for (let command = commands[at]; command; command = commands[at]) {
      runNode(command, walker);
      if (operators[at++] !== '&&' || !goesOn(command)) return;
    }
  };
  const { count, outcomes } = leadingTests(node, walker.state);
  if (count < commands.length && matters([...outcomes.success, ...outcomes.failure], walker)) {
    // `TEST && a && b` and `TEST || a || b` are conditionals in another spelling.
    for (const test of commands.slice(0, count)) runNode(test, walker);
    const operator = operators[count - 1];
    at = count + 1;
    while (at < commands.length && operators[at - 1] === operator) at++;
    const body = { ...node, commands: commands.slice(count, at), operators: operators.slice(count, at - 1) };
    const { success, failure } = outcomes;
    const [runs, skips] = operator === '&&' ? [success, failure] : [failure, success];
    runBranches([{ given: runs, body }, { given: skips }], walker);
  } else {
    runWhile(rarelyFails);
  }
  while (at < commands.length) walker.state.scope.maybe(() => runWhile(() => true));
}

function runIf(node: If, walker: Walker): void {
  const branches: Branch[] = [];
  let failed: readonly Exclusion[] = [];
  for (const { clause, then } of [node, ...node.elif]) {
    runNode(clause, walker);
    const outcomes = outcomesOf(clause, walker.state);
    // A later clause that is more than a test may have assigned what an earlier one tested.
    if (!outcomes || clause.commands.length > 1) failed = [];
    branches.push({ given: [...failed, ...(outcomes?.success ?? [])], body: then });
    failed = [...failed, ...(outcomes?.failure ?? [])].slice(-MOST_VALUES);
  }
  runBranches([...branches, { given: failed, body: node.else }], walker);
}

const matters = (exclusions: readonly Exclusion[], { state }: Walker): boolean =>
  exclusions.some(({ name, text }) => state.valuesOtherThan(name, text));

function assume(exclusions: readonly Exclusion[], { state }: Walker): void {
  for (const { name, text } of exclusions) state.ruleOut(name, text);
}

/** What follows is reached only through the branches that do not leave, so what they all rule out stays ruled out. */
function runBranches(branches: readonly Branch[], walker: Walker): void {
  const { state } = walker;
  const isGuard = branches.some(({ given }) => matters(given, walker));
  let lasting: readonly Exclusion[] | undefined;
  const candidates = isGuard ? branches.flatMap(({ given }) => given) : [];
  state.scope.either(
    branches.map(({ given, body }) => () => {
      assume(given, walker);
      if (body) runNode(body, walker);
      if (!isGuard) return;
      if (body && leaves(body, walker)) return walker.fireTraps();
      const absent = candidates.filter((exclusion) => !matters([exclusion], walker));
      lasting = lasting ? shared(lasting, absent) : absent;
    }),
  );
  assume(lasting ?? [], walker);
}

/** An item for `""` or `/` keeps that value from the items after it, and from the rest of the script if it leaves. */
function runCase({ word, items }: Case, walker: Walker): void {
  const { scope } = walker.state;
  walker.conditions++;
  scope.explore(() => {
    for (const each of [word, ...items.flatMap((item) => item.pattern)]) walker.words.value(each);
  });
  const variable = items.every(({ terminator }) => (terminator ?? ';;') === ';;') ? variableIn(word) : undefined;
  const [taken, lasting]: [Exclusion[], Exclusion[]] = [[], []];
  let isFirst = true;
  for (const { pattern, body } of items) {
    const before = variable && scope.all(variable.name);
    scope.maybe(() => {
      assume(taken.slice(0, MOST_VALUES), walker);
      runNode(body, walker);
    });
    if (!variable) continue;
    const texts = pattern.flatMap((each) => emptyOrRoot(each, variable.prefix) ?? []);
    const matched = texts.map((text) => ({ name: variable.name, text }));
    const isGuard = matters(matched, walker) && isFirst && leaves(body, walker);
    if (isGuard) walker.fireTraps();
    if (isGuard) lasting.push(...matched.slice(0, MOST_VALUES));
    taken.push(...matched.slice(0, MOST_VALUES));
    // An item that assigns the variable, or that may match anything, ends what can be told.
    if (scope.all(variable.name).length > (before?.length ?? 0)) lasting.length = 0;
    isFirst &&= pattern.every((each) => emptyOrRoot(each) !== undefined || /^["']?[\w-]/.test(each.text));
  }
  assume(lasting, walker);
}

function inLoop(walker: Walker, run: () => void): void {
  walker.loops++;
  run();
  walker.loops--;
}

function runWhile({ kind, clause, body }: While, walker: Walker): void {
  repeat(walker, () => {
    runNode(clause, walker);
    runNode(body, walker);
  });
  const outcomes = outcomesOf(clause, walker.state);
  if (outcomes && !walker.script.slice(body).includes('break')) {
    assume(kind === 'while' ? outcomes.failure : outcomes.success, walker);
  }
}

function runFor(node: For | Select, walker: Walker): void {
  const { state } = walker;
  const { name, wordlist } = node;
  walker.conditions++;
  const lists: (readonly Word[])[] = [];
  state.scope.explore(() => {
    const words = wordlist?.flatMap((word) => walker.words.fields(word)) ?? state.scope.get(Slot.positional);
    lists.push(words?.length ? words : [unknown(`$${name.value}`)]);
  });
  const [only, ...others] = lists;
  const { merging } = walker.analyser.budget;
  if (only && others.length === 0 && !merging) return runRounds(node, only, walker);
  if (!merging && lists.flat().length <= MOST_ROUNDS >> (2 * walker.loops - 2)) {
    return state.scope.either(lists.map((words) => () => runRounds(node, words, walker)));
  }
  runMergedRounds(node, lists.flat(), walker);
}

/** The variable may be any of the words, so only the commands that use it are read once for each. */
function runMergedRounds({ name, body }: For | Select, values: readonly Word[], walker: Walker): void {
  const { state } = walker;
  const words = [...new Map(values.map((word) => [word.text, word])).values()];
  repeat(walker, () => {
    for (let at = 0; at < words.length && (at === 0 || !walker.analyser.budget.skimming); at += MOST_VALUES) {
      state.setEither(name.value, words.slice(at, at + MOST_VALUES));
      runNode(body, walker);
    }
  });
}

function runRounds(node: For | Select, values: readonly Word[], walker: Walker): void {
  const { name, wordlist, body } = node;
  const { state, analyser } = walker;
  const sample = isCount(values) && wordlist?.length === 1 ? ends(values) : values;
  const rounds = () => {
    for (const [at, value] of sample.entries()) {
      state.set(name.value, [value]);
      runNode(body, walker);
      if (analyser.budget.merging) return runMergedRounds(node, sample.slice(at + 1), walker);
    }
  };
  // `break` may end it after any round, and a pattern or an unknown word may stand for many.
  const assigned = state.scope.maybe(rounds).grown.filter((variable) => variable !== name.value);
  const isOpenEnded = sample !== values || values.some((word) => word.glob || !word.known);
  if (isOpenEnded && assigned.length > 0 && !walker.repeating && !analyser.budget.skimming) repeat(walker, rounds);
}

/** The rounds of `for i in {1..500}` differ in nothing that matters. */
const isCount = (words: readonly Word[]): boolean => words.length > 8 && words.every(({ text }) => /^\d+$/.test(text));
const ends = (words: readonly Word[]): Word[] => [...words.slice(0, 2), ...words.slice(-1)];

const isVariable = (name: string): boolean => /^\w+$/.test(name);

/** Each round sees what those before it assigned. If that has not settled after two, it becomes unknown. */
function repeat(walker: Walker, round: () => void): void {
  const { scope } = walker.state;
  if (scope.maybe(round).grown.length === 0 || walker.repeating || walker.analyser.budget.skimming) return;
  walker.repeating = true;
  const { assigned, grown } = scope.maybe(round);
  if (grown.some(isVariable)) {
    for (const name of assigned.filter(isVariable)) scope.widen(name);
    scope.maybe(round);
  }
  walker.repeating = false;
}
