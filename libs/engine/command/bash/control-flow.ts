/** Follows lists, pipelines, conditionals and loops, taking every way that they could go. */
import type { AndOr, Case, For, If, Pipeline, PipelineNode, Select, While } from 'unbash';
import { MOST_SOURCES, sourcesOf, unknown, type Input, type Word } from '../invocation.js';
import { readArithmetic, readTest } from './arithmetic.js';
import { leadingTests, outcomesOf, shared, variableIn, emptyOrRoot, type Exclusion } from './conditions.js';
import { leaves, rarelyFails } from './guard-clauses.js';
import { capture } from './output.js';
import { readRedirects, withRedirects } from './redirects.js';
import { MOST_VALUES } from './scope.js';
import { concurrently, fireTraps, inSubshell, runStatements } from './scripts.js';
import type { Node, ShellProcess } from './shell-process.js';
import { runCommand, runMerged } from './simple-command.js';
import { Slot } from './state.js';
import { expandFields, expandValue } from './words.js';

/** One way through a conditional, with what the tests on that way have ruled out. */
interface Branch {
  readonly given: readonly Exclusion[];
  readonly body?: Node;
}

/** Rounds of a loop, over all the lists that it may be given, that are followed one by one. */
const MOST_ROUNDS = 32;

export function runNode(node: Node, shell: ShellProcess): void {
  if (shell.script === shell.root) shell.analyser.budget.afford(node.type === 'Command' ? node.end - node.pos : 0);
  shell.attempt(node, () => follow(node, shell));
}

function follow(node: Node, shell: ShellProcess): void {
  const { scope } = shell.state;
  shell.analyser.spend(4);
  switch (node.type) {
    case 'Command': {
      const error = shell.script.overlookedError(node);
      if (error) shell.syntaxError(error, node.pos);
      if (shell.analyser.budget.merging) return runMerged(node, shell);
      return scope.explore(() => runCommand(node, shell));
    }
    case 'CompoundList':
      return shell.analyser.nested(() => runStatements(node.commands, shell));
    case 'Pipeline':
      return runPipeline(node, shell);
    case 'AndOr':
      return runAndOr(node, shell);
    case 'BraceGroup':
      return runNode(node.body, shell);
    case 'Subshell':
      return inSubshell(shell, () => runNode(node.body, shell));
    case 'Coproc':
      return concurrently(shell, () => runNode(node.body, shell));
    case 'Redirected':
      return scope.explore(() =>
        withRedirects(node, readRedirects(node.redirects, shell), shell, () => runNode(node.command, shell)),
      );
    case 'Function':
      return shell.state.define({ node, script: shell.script, called: false });
    case 'If':
      return runIf(node, shell);
    case 'Case':
      return runCase(node, shell);
    case 'For':
    case 'Select':
      return inLoop(shell, () => runFor(node, shell));
    case 'While':
      return inLoop(shell, () => runWhile(node, shell));
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) {
        if (part) scope.explore(() => readArithmetic(part, shell, expandValue));
      }
      return inLoop(shell, () => repeat(shell, () => runNode(node.body, shell)));
    case 'TestCommand':
      shell.conditions++;
      return scope.explore(() => readTest(node.expression, shell, expandValue));
    case 'ArithmeticCommand':
      shell.conditions++;
      return scope.explore(() => node.expression && readArithmetic(node.expression, shell, expandValue));
  }
}

function runPipeline({ commands }: Pipeline, shell: ShellProcess): void {
  if (commands.length === 1 && commands[0]) return runNode(commands[0], shell);
  const outer = shell.input;
  commands.forEach((command, index) => {
    const stage = () => concurrently(shell, () => runNode(command, shell));
    if (index === commands.length - 1) return stage();
    const { from: own, output } = capture(shell, stage);
    // A stage that prints only to the next is still a source of what the pipeline prints.
    shell.captured?.ran.push(...own);
    const from = index === 0 ? own : [...(sourcesOf(shell.input) ?? []), ...own].slice(-MOST_SOURCES);
    shell.input = (output ? { kind: 'text', text: { ...output, from } } : { kind: 'pipe', from }) satisfies Input;
  });
  shell.input = outer;
}

function runAndOr(node: AndOr, shell: ShellProcess): void {
  const { commands, operators } = node;
  let at = 0;
  const runWhile = (goesOn: (last: PipelineNode) => boolean) => {
    for (let command = commands[at]; command; command = commands[at]) {
      runNode(command, shell);
      if (operators[at++] !== '&&' || !goesOn(command)) return;
    }
  };
  const { count, outcomes } = leadingTests(node, shell.state);
  if (count < commands.length && matters([...outcomes.success, ...outcomes.failure], shell)) {
    // `TEST && a && b` and `TEST || a || b` are conditionals in another spelling.
    for (const test of commands.slice(0, count)) runNode(test, shell);
    const operator = operators[count - 1];
    at = count + 1;
    while (at < commands.length && operators[at - 1] === operator) at++;
    const body = { ...node, commands: commands.slice(count, at), operators: operators.slice(count, at - 1) };
    const { success, failure } = outcomes;
    const [runs, skips] = operator === '&&' ? [success, failure] : [failure, success];
    runBranches([{ given: runs, body }, { given: skips }], shell);
  } else {
    runWhile(rarelyFails);
  }
  while (at < commands.length) shell.state.scope.maybe(() => runWhile(() => true));
}

function runIf(node: If, shell: ShellProcess): void {
  const branches: Branch[] = [];
  let failed: readonly Exclusion[] = [];
  for (const { clause, then } of [node, ...node.elif]) {
    runNode(clause, shell);
    const outcomes = outcomesOf(clause, shell.state);
    // A later clause that is more than a test may have assigned what an earlier one tested.
    if (!outcomes || clause.commands.length > 1) failed = [];
    branches.push({ given: [...failed, ...(outcomes?.success ?? [])], body: then });
    failed = [...failed, ...(outcomes?.failure ?? [])].slice(-MOST_VALUES);
  }
  runBranches([...branches, { given: failed, body: node.else }], shell);
}

const matters = (exclusions: readonly Exclusion[], { state }: ShellProcess): boolean =>
  exclusions.some(({ name, text }) => state.valuesOtherThan(name, text));

function assume(exclusions: readonly Exclusion[], { state }: ShellProcess): void {
  for (const { name, text } of exclusions) state.ruleOut(name, text);
}

/** What follows is reached only through the branches that do not leave, so what they all rule out stays ruled out. */
function runBranches(branches: readonly Branch[], shell: ShellProcess): void {
  const { state } = shell;
  const isGuard = branches.some(({ given }) => matters(given, shell));
  let lasting: readonly Exclusion[] | undefined;
  const candidates = isGuard ? branches.flatMap(({ given }) => given) : [];
  state.scope.either(
    branches.map(({ given, body }) => () => {
      assume(given, shell);
      if (body) runNode(body, shell);
      if (!isGuard) return;
      if (body && leaves(body, shell)) return fireTraps(shell);
      const absent = candidates.filter((exclusion) => !matters([exclusion], shell));
      lasting = lasting ? shared(lasting, absent) : absent;
    }),
  );
  assume(lasting ?? [], shell);
}

/** An item for `""` or `/` keeps that value from the items after it, and from the rest of the script if it leaves. */
function runCase({ word, items }: Case, shell: ShellProcess): void {
  const { scope } = shell.state;
  shell.conditions++;
  scope.explore(() => {
    for (const each of [word, ...items.flatMap((item) => item.pattern)]) expandValue(each, shell);
  });
  const variable = items.every(({ terminator }) => (terminator ?? ';;') === ';;') ? variableIn(word) : undefined;
  const [taken, lasting]: [Exclusion[], Exclusion[]] = [[], []];
  let isFirst = true;
  for (const { pattern, body } of items) {
    const before = variable && scope.all(variable.name);
    scope.maybe(() => {
      assume(taken.slice(0, MOST_VALUES), shell);
      runNode(body, shell);
    });
    if (!variable) continue;
    const texts = pattern.flatMap((each) => emptyOrRoot(each, variable.prefix) ?? []);
    const matched = texts.map((text) => ({ name: variable.name, text }));
    const isGuard = matters(matched, shell) && isFirst && leaves(body, shell);
    if (isGuard) fireTraps(shell);
    if (isGuard) lasting.push(...matched.slice(0, MOST_VALUES));
    taken.push(...matched.slice(0, MOST_VALUES));
    // An item that assigns the variable, or that may match anything, ends what can be told.
    if (scope.all(variable.name).length > (before?.length ?? 0)) lasting.length = 0;
    isFirst &&= pattern.every((each) => emptyOrRoot(each) !== undefined || /^["']?[\w-]/.test(each.text));
  }
  assume(lasting, shell);
}

function inLoop(shell: ShellProcess, run: () => void): void {
  shell.loops++;
  run();
  shell.loops--;
}

function runWhile({ kind, clause, body }: While, shell: ShellProcess): void {
  repeat(shell, () => {
    runNode(clause, shell);
    runNode(body, shell);
  });
  const outcomes = outcomesOf(clause, shell.state);
  if (outcomes && !shell.script.slice(body).includes('break')) {
    assume(kind === 'while' ? outcomes.failure : outcomes.success, shell);
  }
}

function runFor(node: For | Select, shell: ShellProcess): void {
  const { state } = shell;
  const { name, wordlist } = node;
  shell.conditions++;
  const lists: (readonly Word[])[] = [];
  state.scope.explore(() => {
    const words = wordlist?.flatMap((word) => expandFields(word, shell)) ?? state.scope.get(Slot.positional);
    lists.push(words?.length ? words : [unknown(`$${name.value}`)]);
  });
  const [only, ...others] = lists;
  const { merging } = shell.analyser.budget;
  if (only && others.length === 0 && !merging) return runRounds(node, only, shell);
  if (!merging && lists.flat().length <= MOST_ROUNDS >> (2 * shell.loops - 2)) {
    return state.scope.either(lists.map((words) => () => runRounds(node, words, shell)));
  }
  runMergedRounds(node, lists.flat(), shell);
}

/** The variable may be any of the words, so only the commands that use it are read once for each. */
function runMergedRounds({ name, body }: For | Select, values: readonly Word[], shell: ShellProcess): void {
  const { state } = shell;
  const words = [...new Map(values.map((word) => [word.text, word])).values()];
  repeat(shell, () => {
    for (let at = 0; at < words.length && (at === 0 || !shell.analyser.budget.skimming); at += MOST_VALUES) {
      state.setEither(name.value, words.slice(at, at + MOST_VALUES));
      runNode(body, shell);
    }
  });
}

function runRounds(node: For | Select, values: readonly Word[], shell: ShellProcess): void {
  const { name, wordlist, body } = node;
  const { state, analyser } = shell;
  const sample = isCount(values) && wordlist?.length === 1 ? ends(values) : values;
  const rounds = () => {
    for (const [at, value] of sample.entries()) {
      state.set(name.value, [value]);
      runNode(body, shell);
      if (analyser.budget.merging) return runMergedRounds(node, sample.slice(at + 1), shell);
    }
  };
  // `break` may end it after any round, and a pattern or an unknown word may stand for many.
  const assigned = state.scope.maybe(rounds).grown.filter((variable) => variable !== name.value);
  const isOpenEnded = sample !== values || values.some((word) => word.glob || !word.known);
  if (isOpenEnded && assigned.length > 0 && !shell.repeating && !analyser.budget.skimming) repeat(shell, rounds);
}

/** The rounds of `for i in {1..500}` differ in nothing that matters. */
const isCount = (words: readonly Word[]): boolean => words.length > 8 && words.every(({ text }) => /^\d+$/.test(text));
const ends = (words: readonly Word[]): Word[] => [...words.slice(0, 2), ...words.slice(-1)];

const isVariable = (name: string): boolean => /^\w+$/.test(name);

/** Each round sees what those before it assigned. If that has not settled after two, it becomes unknown. */
function repeat(shell: ShellProcess, round: () => void): void {
  const { scope } = shell.state;
  if (scope.maybe(round).grown.length === 0 || shell.repeating || shell.analyser.budget.skimming) return;
  shell.repeating = true;
  const { assigned, grown } = scope.maybe(round);
  if (grown.some(isVariable)) {
    for (const name of assigned.filter(isVariable)) scope.widen(name);
    scope.maybe(round);
  }
  shell.repeating = false;
}
