/** Runs shell text: a script, the text of an `eval` or a trap, a substitution, a subshell. */
import type { ParsedScript, Statement } from 'unbash';
import { sourcesOf } from '../invocation.js';
import type { Source } from '../reader.js';
import { leaves } from './guard-clauses.js';
import { capture, type Captured } from './output.js';
import { depthError, parseScript, readableParts, ScriptText } from './script-text.js';
import type { ShellProcess } from './shell-process.js';

const UNREAD: Captured = { from: [], output: undefined, exact: false };

/** Reads a text in this same shell. */
export function readText(text: string, line: number, shell: ShellProcess, isRoot = false): void {
  for (const script of readableParts(text, line)) {
    if (isRoot) shell.root = script;
    if (script.isCut) shell.analyser.reportLimit('heredocs', script.lineAt(script.text.length));
    shell.within(script, () => readTree(parseScript(script.text), shell, isRoot));
  }
}

function readTree(tree: ParsedScript, shell: ShellProcess, isRoot: boolean): void {
  const { script, analyser } = shell;
  const tooDeep = depthError(tree);
  const error = tooDeep ? undefined : tree.errors?.[0];
  if (tooDeep) analyser.reportLimit('nesting', script.lineAt(tooDeep.pos));
  shell.broken ||= tooDeep !== undefined;
  // A script may go on in another language, or with data, after the line on which the shell leaves it.
  const mayEndEarly = script.text.startsWith('#!');
  if (error && shell.source.tentative && script.text.trim().includes('\n')) {
    // An interactive shell drops a line that it cannot parse, and runs the next.
    return script.text.split('\n').forEach((line) => readText(line, script.lineAt(0), shell));
  }
  if (error && !mayEndEarly) shell.syntaxError(error.message, error.pos);
  for (const statement of tree.commands) {
    if (isRoot) analyser.budget.startStatement(statement.end - statement.pos);
    runStatements([statement], shell);
    if (mayEndEarly && script.lineAt(statement.end) < script.lineAt(error?.pos ?? Infinity) + Number(!error)) {
      shell.broken ||= !statement.background && leaves(statement.command, shell);
    }
  }
  if (error) shell.syntaxError(error.message, error.pos);
}

export function runStatements(statements: readonly Statement[], shell: ShellProcess): void {
  for (const { command, background } of statements) {
    if (background) concurrently(shell, () => shell.runNode(command, shell));
    else shell.runNode(command, shell);
  }
}

/** Reads the text of an `eval`, a `source` or a trap, with the input and variables that it was given. */
export function readInPlace(source: Source, shell: ShellProcess): void {
  const { source: outer, input, broken } = shell;
  const { scope, env } = shell.state;
  shell.source = source;
  shell.input = source.input;
  shell.analyser.spend(source.env.size);
  for (const [name, value] of source.env) if (env.get(name) !== value) scope.set(name, [value]);
  try {
    readText(source.text, source.line, shell);
  } finally {
    shell.source = outer;
    shell.input = input;
    if (source.tentative) shell.broken = broken;
  }
}

/** Reads the substitutions in a text that bash expands a second time, as it does an array's subscript. */
export function readSubstitutions(text: string, shell: ShellProcess): void {
  if (!text.includes('$(') && !text.includes('`')) return;
  shell.analyser.spend(text.length);
  if (shell.analyser.budget.repeats(text)) return;
  const script = `: <<END_OF_SUBSCRIPT\n${text}\nEND_OF_SUBSCRIPT`;
  shell.analyser.nested(() => capture(shell, () => readText(script, shell.source.line, shell)));
}

/** Runs a command or process substitution; one that `isFed` reads what the command around it writes. */
export function substitute(tree: ParsedScript | undefined, shell: ShellProcess, isFed = false): Captured {
  const { input, script, analyser } = shell;
  if (!tree || depthError(tree)) {
    analyser.reportLimit('nesting');
    return UNREAD;
  }
  const [error] = tree.errors ?? [];
  if (error && shell.broken) return UNREAD;
  if (error) shell.syntaxError(error.message, error.pos);
  analyser.spend(tree.end - tree.pos);
  if (isFed) shell.input = { kind: 'pipe', from: sourcesOf(input) ?? [] };
  const text = tree.source === undefined ? script : new ScriptText(tree.source, script.lineAt(0));
  const run = () => shell.state.scope.substituted(() => untilExit(shell, () => runStatements(tree.commands, shell)));
  const captured = capture(shell, () => analyser.nested(() => shell.within(text, run)));
  shell.input = input;
  return captured;
}

/** Runs a shell or a subshell, and then the traps that it set. */
export function untilExit(shell: ShellProcess, run: () => void): void {
  const { loops, traps } = shell;
  const inherited = traps.length;
  shell.loops = 0;
  run();
  shell.loops = loops;
  for (const trap of traps.splice(inherited)) readInPlace(trap, shell);
}

export function inSubshell(shell: ShellProcess, run: () => void): void {
  shell.state.scope.isolated(() => untilExit(shell, run));
}

/** Runs in a process of its own, beside this shell. */
export function concurrently(shell: ShellProcess, run: () => void): void {
  shell.concurrency++;
  inSubshell(shell, run);
  shell.concurrency--;
}

/** A trap may fire at once, or at the end, when its variables have other values. */
export function setTrap(source: Source, shell: ShellProcess): void {
  inSubshell(shell, () => readInPlace(source, shell));
  const isSet = shell.analyser.budget.merging && shell.traps.some(({ text }) => text === source.text);
  if (source.text.includes('$') && !isSet) shell.traps.push(source);
}

/** The shell may exit here, so its traps see the variables as they are. */
export function fireTraps(shell: ShellProcess): void {
  for (const trap of shell.traps.slice()) shell.state.scope.isolated(() => readInPlace(trap, shell));
}
