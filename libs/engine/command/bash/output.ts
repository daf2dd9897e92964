/** Captures what commands print, for the pipe, substitution or redirect that takes it. */
import { joinWords, MOST_SOURCES, unknown, type Invocation, type Word } from '../invocation.js';
import { followSecrets } from '../shown-secrets.js';
import type { ShellProcess } from './shell-process.js';

export interface Captured {
  readonly from: readonly Invocation[];
  /** What is printed, if any of it is known. */
  readonly output: Word | undefined;
  /** No part of the output is missing, and none depends on a condition. */
  readonly exact: boolean;
}

const UNKNOWN_OUTPUT = unknown('$(…)\n');

export function capture(shell: ShellProcess, run: () => void): Captured {
  const outer = shell.captured;
  const { forks } = shell.state.scope;
  const { ran, printing } = (shell.captured = { ran: [] as Invocation[], printing: [] as Invocation[] });
  run();
  shell.captured = outer;
  const outputs = printing.map((invocation) => shell.analyser.flow.outputOf(invocation));
  const parts = outputs.map((output) => output ?? UNKNOWN_OUTPUT);
  return {
    from: ran.length > MOST_SOURCES ? [combineSources(ran, shell)] : ran,
    output: outputs.some((output) => output?.text) ? joinWords(parts, '') : undefined,
    exact: outputs.every(Boolean) && shell.state.scope.forks === forks,
  };
}

/** Hands an invocation to the analyser. Its output counts towards the capture unless it is `diverted` to a file. */
export function runInvocation(invocation: Invocation, diverted: boolean, shell: ShellProcess): void {
  const { captured } = shell;
  shell.captured = undefined;
  shell.analyser.run(invocation);
  shell.captured = captured;
  followSecrets(invocation, diverted || captured !== undefined, shell.analyser);
  captured?.ran.push(invocation);
  if (!diverted) captured?.printing.push(invocation);
}

/** One invocation that stands for many, so that the list of sources stays short. */
export function combineSources(from: readonly Invocation[], shell: ShellProcess): Invocation {
  const all = shell.invocation({ pos: 0, end: 0 }, [], { input: { kind: 'pipe', from } });
  shell.analyser.run(all);
  return all;
}
