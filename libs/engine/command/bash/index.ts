/** The bash reader, which also serves for sh, zsh and the like. */
import type { Analyser, Reader, Source } from '../reader.js';
import { Walker } from './shell-process.js';

/** These read their text in the shell that runs them, with its variables and functions. */
const SAME_SHELL = new Set(['eval', 'source', '.', 'trap']);

/** The innermost shell being read. Reading is synchronous, so any new text was started by it. */
let current: Walker | undefined;

export const readBash: Reader = (source, analyser) => {
  const outer = current?.analyser === analyser ? current : undefined;
  if (outer && source.parent?.shell === 'bash' && SAME_SHELL.has(source.parent.program)) {
    return source.parent.program === 'trap' ? outer.setTrap(source) : outer.readInPlace(source);
  }
  const text = source.text.replace(/^\uFEFF/, '').replaceAll('\0', '');
  if (!text.includes('\r\n')) return readProcess(source, text, analyser, outer);
  readProcess(source, text.replaceAll('\r\n', '\n'), analyser, outer);
  // To bash a carriage return is an ordinary character, which can change where a command or a heredoc ends.
  if (/\\\r|(?<!\r)\n/.test(text)) readProcess(source, text, analyser, outer, true);
};

function readProcess(source: Source, text: string, analyser: Analyser, outer: Walker | undefined, quiet = false): void {
  const walker = new Walker(source, analyser);
  walker.broken = quiet;
  if (outer) walker.state.inheritFunctions(outer.state);
  const before = current;
  current = walker;
  try {
    walker.untilExit(() => walker.readText(text, source.line, walker.isOutermost));
    walker.readUncalledFunctions();
  } finally {
    current = before;
  }
}
