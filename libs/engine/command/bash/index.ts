/**
 * The bash reader, which also serves for sh, zsh and the like. Its files import in one direction:
 * control-flow → simple-command → functions, builtins, redirects → words → scripts → output → shell-process → state → scope.
 */
import type { Analyser, Reader, Source } from '../reader.js';
import { runNode } from './control-flow.js';
import { readUncalledFunctions } from './functions.js';
import { readInPlace, readText, setTrap, untilExit } from './scripts.js';
import { ShellProcess } from './shell-process.js';

/** These read their text in the shell that runs them, with its variables and functions. */
const SAME_SHELL = new Set(['eval', 'source', '.', 'trap']);

/** The innermost shell being read. Reading is synchronous, so any new text was started by it. */
let current: ShellProcess | undefined;

export const readBash: Reader = (source, analyser) => {
  const outer = current?.analyser === analyser ? current : undefined;
  if (outer && source.parent?.shell === 'bash' && SAME_SHELL.has(source.parent.program)) {
    return source.parent.program === 'trap' ? setTrap(source, outer) : readInPlace(source, outer);
  }
  const text = source.text.replace(/^\uFEFF/, '').replaceAll('\0', '');
  if (!text.includes('\r\n')) return readProcess(source, text, analyser, outer);
  readProcess(source, text.replaceAll('\r\n', '\n'), analyser, outer);
  // To bash a carriage return is an ordinary character, which can change where a command or a heredoc ends.
  if (/\\\r|(?<!\r)\n/.test(text)) readProcess(source, text, analyser, outer, true);
};

function readProcess(
  source: Source,
  text: string,
  analyser: Analyser,
  outer: ShellProcess | undefined,
  quiet = false,
): void {
  const shell = new ShellProcess(source, analyser, runNode);
  shell.broken = quiet;
  if (outer) shell.state.inheritFunctions(outer.state);
  const before = current;
  current = shell;
  try {
    untilExit(shell, () => readText(text, source.line, shell, shell.isOutermost));
    readUncalledFunctions(shell);
  } finally {
    current = before;
  }
}
