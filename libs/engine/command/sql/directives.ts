/** Follows a database client's own commands: those that start a shell, run a file or write one. */
import { literal } from '../invocation.js';
import type { Report } from '../program.js';

const toShell =
  /^(?:\\!|:?!!?|(?:system|host|pager|\\P|\.shell|\.system)\s|(?:\\[ogw]|\\out|\.output|\.once)\s*["']?\|)(.*)/is;
const copyProgram = /^\\copy\s.*?\bprogram\s+'(.*)'/is;
const copyFile = /^\\copy\s.*?\b(from|to)\s+'?([^\s']+)'?[^()]*(?:\([^()]*\))?$/is;
const runsFile = /^(?:(?:\\ir?|\\include|\\\.|source|\.read|:r)\s+|@@?)(\S+)/i;
const writesFile = /^(?:\\[ogw]|\\out|tee|\.output|\.once|\.backup|\.save|:out)\s+(\S+)/i;
const readsFile = /^\.import\s+(?:--\S+\s+)*(\S+)/;
const backticks = /`([^`]+)`/g;
/** The patterns above may backtrack, and no real `\copy` is longer. */
const maxCopyLength = 2048;

const unquoted = (text: string) => literal(text.trim().replace(/^(["'])(.*)\1$/s, '$2'));

export function followDirective(line: string, report: Report): void {
  const head = line.slice(0, maxCopyLength);
  const command = toShell.exec(line)?.[1] ?? copyProgram.exec(head)?.[1];
  if (command !== undefined) {
    const piped = /^\S+\s*["']\|/.test(line);
    return report.evaluates('bash', unquoted(piped ? command.slice(0, -1) : command));
  }
  for (const [, substituted = ''] of line.matchAll(backticks)) {
    if (/^\\(?:set|echo)\s/.test(line)) report.evaluates('bash', literal(substituted));
  }

  const [, direction, copied] = copyFile.exec(head) ?? [];
  const sends = direction?.toLowerCase() === 'to';
  const script = runsFile.exec(line)?.[1];
  const written = sends ? copied : writesFile.exec(line)?.[1];
  const read = sends ? undefined : (copied ?? readsFile.exec(line)?.[1]);
  if (script) report.evaluatesFile('sql', unquoted(script));
  if (written) report.writes(unquoted(written));
  if (read) report.reads(unquoted(read));
}
