/** Turns one simple command into an invocation, or into a call of a function or an alias. */
import type { Command } from 'unbash';
import { joinWords, literal, type Invocation, type Word } from '../invocation.js';
import { programName } from '../paths.js';
import { assignedValue, builtins } from './builtins.js';
import { readRedirects, type Streams } from './redirects.js';
import type { Value } from './scope.js';
import { Slot } from './state.js';
import { Summary } from './summary.js';
import type { Walker } from './shell-process.js';

const NO_NAME = literal('');

export function runCommand(node: Command, walker: Walker): void {
  const { state } = walker;
  const words = node.name ? walker.words.fields(node.name) : [];
  let assigned: Map<Word, Value> | undefined;
  for (const argument of node.args) {
    if (argument.type === 'Word') {
      for (const word of walker.words.fields(argument)) words.push(word);
    } else {
      const value = assignedValue(argument, walker);
      const joined = joinWords(value);
      const word = { text: `${argument.name}=${joined.text}`, known: joined.known, from: joined.from };
      (assigned ??= new Map()).set(word, value);
      words.push(word);
    }
  }

  let env: Map<string, Word> | undefined;
  for (const prefix of node.prefix) {
    if (prefix.type !== 'Assignment') continue;
    const value = assignedValue(prefix, walker);
    if (words.length === 0) state.set(prefix.name, value);
    else (env ??= new Map()).set(prefix.name, joinWords(value));
  }

  const streams = readRedirects(node.redirects, walker);
  const [name] = words;
  if (!name) {
    if (node.redirects.length > 0) walker.record(invocationOf(node, [], streams, walker), streams);
    return;
  }

  if (state.hasAliases && name.text === node.name?.text) runAlias(node, name.text, walker);
  const definition = name.indirect ? undefined : state.function(name.text);
  if (definition) {
    for (const [variable, value] of env ?? []) {
      state.scope.maybe(() => state.set(variable, [value]));
      state.export(variable);
    }
    return walker.redirected(node, streams, () => walker.call(definition, [words.slice(1)], node));
  }

  const invocation = invocationOf(node, words, streams, walker, env);
  const skipped = name.text === 'builtin' || name.text === 'command' ? 1 : 0;
  const builtin = words[skipped]?.text ?? '';
  const { version } = state.scope;
  builtins.get(builtin)?.(
    { name: builtin, args: words.slice(skipped + 1), input: streams.input, env, assigned },
    walker,
  );
  // What `export` sets is judged at once, as the shell may outlive this command.
  const exports = state.scope.version !== version && !env;
  walker.record(exports ? { ...invocation, env: state.env } : invocation, streams);
}

const summaries = new WeakMap<Command, Summary>();

/** Runs a command once the budget has values merged. */
export function runMerged(node: Command, walker: Walker): void {
  if (runMergedCall(node, walker)) return;
  const run = () => walker.state.scope.explore(() => runCommand(node, walker));
  // The end of the function must undo a `local` each time.
  if (node.name?.text === 'local') return run();
  const summary = summaries.get(node) ?? new Summary();
  summaries.set(node, summary);
  summary.follow([], walker, run);
}

/** Calls a function once with all the arguments that it may get. False if the command is more than a plain call. */
function runMergedCall(node: Command, walker: Walker): boolean {
  const { state, words } = walker;
  const definition = node.name && node.prefix.length === 0 && state.onlyFunction(node.name.text);
  const args = node.args.filter((argument) => argument.type === 'Word');
  if (!definition || args.length < node.args.length || node.redirects.length > 0) return false;
  const lists: Value[] = [];
  state.scope.explore(() => lists.push(args.flatMap((argument) => words.fields(argument))));
  walker.call(definition, lists, node);
  return true;
}

export function invocationOf(
  node: { pos: number; end: number },
  words: readonly Word[],
  { redirects, input }: Streams,
  { state, script, source, analyser }: Walker,
  env?: ReadonlyMap<string, Word>,
): Invocation {
  const name = words[0] ?? NO_NAME;
  if (env) analyser.spend(4 * state.env.size);
  return {
    program: programName(name.text),
    name,
    args: words.slice(1),
    env: env ? new Map([...state.env, ...env]) : state.env,
    cwd: state.cwd,
    redirects,
    input,
    shell: 'bash',
    parent: source.parent,
    remote: source.remote,
    text: script.slice(node),
    line: script.lineAt(node.pos),
  };
}

/** Whether aliases are expanded depends on the shell's options, so the command is judged both ways. */
function runAlias(node: Command, name: string, walker: Walker): void {
  const { scope } = walker.state;
  const slot = Slot.alias(name);
  const value = scope.get(slot);
  if (!value?.[0] || !node.name || walker.analyser.budget.repeats(value)) return;
  const text = value[0].text + walker.script.slice({ pos: node.name.end, end: node.end });
  scope.set(slot, undefined);
  scope.maybe(() => walker.readText(text, walker.script.lineAt(node.pos)));
  scope.set(slot, value);
}
