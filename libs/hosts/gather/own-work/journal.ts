/**
 * When a session's calls ran, and how the files that they might change were before. It holds paths, times and hashes.
 * Each entry is one appended line, so hooks can write at the same time. A lost entry only makes less count as own work.
 */
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { forgetOldSessions, sessionFile } from '../../calls/session-files.js';
import { bytesOf, orNothing, targetAt, textIn } from '../disk.js';

export interface FileState {
  readonly modified: number;
  /** When its content, name or mode last changed. No program can set this time. */
  readonly touched: number;
  readonly size: number;
  readonly isExecutable?: boolean;
  readonly isFolder?: boolean;
  /** Only for a regular file of a moderate size. */
  readonly blob?: string;
}

/** By real path. Null where there is nothing. */
export type FileStates = Readonly<Record<string, FileState | null>>;

/** What a file tool's write should leave. */
export interface Expected {
  readonly blobs: readonly string[];
  readonly isWhole: boolean;
  readonly size?: number;
}

/** What is noted as a call starts. */
export interface CallStart {
  /** The files that it names. */
  readonly named?: FileStates;
  readonly expected?: Readonly<Record<string, Expected>>;
  /** All that was dirty in a repository. Without `dirty`, that could not be found out. */
  readonly snapshot?: { readonly root: string; readonly dirty?: FileStates };
  /** It may bring back anybody's changes, as `git stash pop` does. */
  readonly restores?: boolean;
}

/** With a time alone, it says that a call was about to be judged. */
export interface Entry extends CallStart {
  readonly at: number;
  /** The call that starts, or that has ended. */
  readonly starts?: string;
  readonly ends?: string;
  /** Milliseconds, on the host's word. */
  readonly took?: number;
  /** Files that were found to hold somebody else's work. */
  readonly unsaved?: readonly string[];
}

const mostRead = 4 << 20;

export const journalFile = (stateFolder: string, session: string): string =>
  sessionFile(stateFolder, 'sessions', session, 'jsonl');

export function note(file: string, entry: Entry): void {
  orNothing(() => {
    if (!targetAt(file)) {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      orNothing(() => forgetOldSessions(dirname(file)));
    }
    appendFileSync(file, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
  });
}

/** The latest ones, if there are very many. */
export function entriesIn(file: string): Entry[] {
  const from = Math.max(0, (targetAt(file)?.size ?? 0) - mostRead);
  const lines = bytesOf(file, mostRead, from)?.toString().split('\n') ?? [];
  return lines.flatMap((line) => (line ? (orNothing((): Entry => JSON.parse(line)) ?? []) : []));
}

export const beginningOf = (file: string): number | undefined =>
  Number(/^\{"at":(\d+)/.exec(textIn(file, 32) ?? '')?.[1]) || undefined;
