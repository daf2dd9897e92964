/** Turns one simple command into an invocation, or into a call of a function or an alias. */
import type { Command } from 'unbash';
import { joinWords, type Word } from '../invocation.js';
import { assignedValue, builtins } from './builtins.js';
import { callFunction } from './functions.js';
import { runInvocation } from './output.js';
import { readRedirects, withRedirects } from './redirects.js';
import { readText } from './scripts.js';
import type { ShellProcess } from './shell-process.js';
import { Slot } from './state.js';
import { summaryOf } from './summary.js';
import type { Value } from './values.js';
import { expandFields } from './words.js';

export function runCommand(node: Command, shell: ShellProcess): void {
  const { state } = shell;
  const words = node.name ? expandFields(node.name, shell) : [];
  let assigned: Map<Word, Value> | undefined;
  for (const argument of node.args) {
    if (argument.type === 'Word') {
      for (const word of expandFields(argument, shell)) words.push(word);
    } else {
      const value = assignedValue(argument, shell);
      const joined = joinWords(value);
      const word = { text: `${argument.name}=${joined.text}`, known: joined.known, from: joined.from };
      (assigned ??= new Map()).set(word, value);
      words.push(word);
    }
  }

  let env: Map<string, Word> | undefined;
  for (const prefix of node.prefix) {
    if (prefix.type !== 'Assignment') continue;
    const value = assignedValue(prefix, shell);
    if (words.length === 0) state.set(prefix.name, value);
    else (env ??= new Map()).set(prefix.name, joinWords(value));
  }

  const streams = readRedirects(node.redirects, shell);
  const [name] = words;
  if (!name) {
    if (node.redirects.length > 0) runInvocation(shell.invocation(node, [], streams), streams.diverted, shell);
    return;
  }

  if (state.hasAliases && name.text === node.name?.text) runAlias(node, name.text, shell);
  const definition = name.indirect ? undefined : state.function(name.text);
  if (definition) {
    for (const [variable, value] of env ?? []) {
      state.scope.maybe(() => state.set(variable, [value]));
      state.export(variable);
    }
    return withRedirects(node, streams, shell, () => callFunction(definition, [words.slice(1)], node, shell));
  }

  const invocation = shell.invocation(node, words, streams, env);
  const skipped = name.text === 'builtin' || name.text === 'command' ? 1 : 0;
  const builtin = words[skipped]?.text ?? '';
  const { version } = state.scope;
  builtins.get(builtin)?.(
    { name: builtin, args: words.slice(skipped + 1), input: streams.input, env, assigned },
    shell,
  );
  // What `export` sets is judged at once, as the shell may outlive this command.
  const exports = state.scope.version !== version && !env;
  runInvocation(exports ? { ...invocation, env: state.env } : invocation, streams.diverted, shell);
}

/** Runs a command once the budget has values merged. */
export function runMerged(node: Command, shell: ShellProcess): void {
  if (runMergedCall(node, shell)) return;
  const run = () => shell.state.scope.explore(() => runCommand(node, shell));
  // The end of the function must undo a `local` each time.
  if (node.name?.text === 'local') return run();
  summaryOf(node).follow([], shell, run);
}

/** Calls a function once with all the arguments that it may get. False if the command is more than a plain call. */
function runMergedCall(node: Command, shell: ShellProcess): boolean {
  const { state } = shell;
  const definition = node.name && node.prefix.length === 0 && state.onlyFunction(node.name.text);
  const args = node.args.filter((argument) => argument.type === 'Word');
  if (!definition || args.length < node.args.length || node.redirects.length > 0) return false;
  const lists: Value[] = [];
  state.scope.explore(() => lists.push(args.flatMap((argument) => expandFields(argument, shell))));
  callFunction(definition, lists, node, shell);
  return true;
}

/** Whether aliases are expanded depends on the shell's options, so the command is judged both ways. */
function runAlias(node: Command, name: string, shell: ShellProcess): void {
  const { scope } = shell.state;
  const slot = Slot.alias(name);
  const value = scope.get(slot);
  if (!value?.[0] || !node.name || shell.analyser.budget.repeats(value)) return;
  const text = value[0].text + shell.script.slice({ pos: node.name.end, end: node.end });
  scope.set(slot, undefined);
  scope.maybe(() => readText(text, shell.script.lineAt(node.pos), shell));
  scope.set(slot, value);
}
