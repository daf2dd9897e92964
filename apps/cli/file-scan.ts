/** Finds the files to scan, and asks about each as an agent would before reading it. */
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileAction, Finding, Verdict } from '#contract';
import { decodeText } from '#files/text';
import { normaliseText } from '#policy';
import { strictest } from './output.js';
import type { PolicySource } from './policy-source.js';

export interface Scan {
  readonly file: string;
  readonly verdict: Verdict;
  readonly findings: Finding[];
}

const maxFileBytes = 64 * 2 ** 20;
/** Even with every character escaped, a part fits into one request. */
const partLength = 300_000;
/** Each part repeats the end of the one before, so that nothing is missed across a cut. */
const overlap = 4096;

/** A link is followed when it is named or leads to a file; git's own store is left out. */
export async function* filesAt(path: string, fail: (path: string, error: unknown) => void): AsyncGenerator<string> {
  try {
    if (!(await stat(path)).isDirectory()) return yield path;
    const entries = await readdir(path, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const inner = join(path, entry.name);
      const target = entry.isSymbolicLink() ? await stat(inner).catch(() => undefined) : entry;
      if (target?.isFile()) yield inner;
      else if (entry.isDirectory() && entry.name !== '.git') yield* filesAt(inner, fail);
    }
  } catch (error) {
    fail(path, error);
  }
}

export async function scanFile(source: PolicySource, file: string): Promise<Scan> {
  const stats = await stat(file);
  if (!stats.isFile() && !stats.isFIFO()) throw new Error('not a regular file');
  if (stats.size > maxFileBytes) throw new Error(`larger than ${maxFileBytes / 2 ** 20} MiB, so it was not scanned`);
  const action: FileAction = {
    kind: 'file',
    operation: 'read',
    path: file,
    cwd: process.cwd(),
    real_path: stats.isFile() ? await realpath(file) : undefined,
    // Windows has no such bits, and reports every file as writable by all.
    mode: stats.isFile() && process.platform !== 'win32' ? stats.mode : undefined,
  };

  const verdicts: Verdict[] = [];
  const findings = new Map<string, Finding>();
  for (const { content, linesBefore } of partsOf(normaliseText(decodeText(await readFile(file))))) {
    const answer = await source.evaluate({ action: { ...action, content } });
    if (answer.verdict !== 'allow' && answer.findings.length === 0) throw new Error(answer.reason);
    verdicts.push(answer.verdict);
    for (const finding of answer.findings) {
      const line = finding.line && finding.line + linesBefore;
      const reason = finding.reason.replace(/^Line \d+/, `Line ${line}`);
      findings.set(`${finding.rule} ${finding.pattern} ${line}`, { ...finding, line, reason });
    }
  }
  return { file, verdict: strictest(verdicts), findings: [...findings.values()] };
}

/** Parts start and end with whole lines, unless a line is longer than the overlap. */
function* partsOf(text: string): Generator<{ content: string; linesBefore: number }> {
  const lineStartNear = (at: number) => at - overlap + (text.slice(at - overlap, at).lastIndexOf('\n') + 1 || overlap);
  let [start, linesBefore] = [0, 0];
  while (start + partLength < text.length) {
    const end = lineStartNear(start + partLength);
    yield { content: text.slice(start, end), linesBefore };
    const next = lineStartNear(end - overlap);
    linesBefore += text.slice(start, next).split(/\r\n?|\n/).length - 1;
    start = next;
  }
  yield { content: text.slice(start), linesBefore };
}
