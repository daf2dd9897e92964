/** The bash reader, which also serves for sh, zsh and their kin. */
import type { Analyser, Reader, Source } from '../reader.js';
import { Walker } from './walker.js';

/** These read their text in the shell that runs them, with its variables and functions. */
const SAME_SHELL = new Set(['eval', 'source', '.', 'trap']);

interface Process {
  readonly walker: Walker;
  readonly traps: Source[];
}

/** The innermost shell being read. Reading is synchronous, so any new text was started by it. */
let current: Process | undefined;

export const readBash: Reader = (source, analyser) => {
  const outer = current?.walker.analyser === analyser ? current : undefined;
  if (outer && source.parent?.shell === 'bash' && SAME_SHELL.has(source.parent.program)) {
    if (source.parent.program !== 'trap') return readInPlace(source, outer.walker);
    outer.walker.state.scope.isolated(() => readInPlace(source, outer.walker));
    if (source.text.includes('$')) outer.traps.push(source);
    return;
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
  outer: Process | undefined,
  quiet = false,
): void {
  const walker = new Walker(source, analyser);
  walker.broken = quiet;
  if (outer) walker.state.inheritFunctions(outer.walker.state);
  const before = current;
  const { traps } = (current = { walker, traps: [] as Source[] });
  try {
    walker.readText(text, source.line);
    // A trap sees the variables as they are at the end.
    for (const trap of traps.splice(0)) readInPlace(trap, walker);
    walker.readUncalledFunctions();
  } finally {
    current = before;
  }
}

function readInPlace(source: Source, walker: Walker): void {
  const { source: outer, input } = walker;
  walker.source = source;
  walker.input = source.input;
  const { scope, env } = walker.state;
  walker.analyser.spend(source.env.size);
  for (const [name, value] of source.env) if (env.get(name) !== value) scope.set(name, [value]);
  walker.readText(source.text, source.line);
  walker.source = outer;
  walker.input = input;
}
