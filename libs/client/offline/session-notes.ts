/** This machine's copy of what sessions remember, so that an outage loosens no rule that reads `session`. */
import { appendFileSync, existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Note } from '#contract';
import { checksum, makeFolderOf, modifiedAt, namesIn, writeWhole } from './store.js';

const mostSessions = 1000;
const compactedAbove = 1 << 20;
/** The most that the engine reads of any topic. */
const notesPerTopic = 256;

/** Each starts a line, so that one which a crash has cut short does not take the next with it. */
const linesOf = (notes: readonly Note[]): string => notes.map((note) => `\n${JSON.stringify(note)}`).join('');

function notesIn(path: string): Note[] {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(1) : [];
  return lines.flatMap((line) => {
    try {
      return JSON.parse(line) as Note;
    } catch {
      return [];
    }
  });
}

function compact(path: string): void {
  const counts = new Map<string, number>();
  const newestFirst = notesIn(path)
    .reverse()
    .filter(({ topic }) => {
      const count = (counts.get(topic) ?? 0) + 1;
      counts.set(topic, count);
      return count <= notesPerTopic;
    });
  writeWhole(path, linesOf(newestFirst.reverse()));
}

export class SessionNotes {
  constructor(private readonly folder: string) {}

  /** Oldest first. */
  of(session: string): Note[] {
    return notesIn(this.pathOf(session));
  }

  add(session: string, notes: readonly Note[]): void {
    const path = this.pathOf(session);
    makeFolderOf(path);
    appendFileSync(path, linesOf(notes), { mode: 0o600 });
  }

  /** Forgets all but the sessions that were active last, and the notes that no longer count. */
  prune(): void {
    const files = namesIn(this.folder).map((name) => join(this.folder, name));
    const newestFirst = files.map((path) => ({ path, at: modifiedAt(path) })).sort((one, other) => other.at - one.at);
    for (const [place, { path }] of newestFirst.entries()) {
      if (place >= mostSessions) rmSync(path, { force: true });
      else if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > compactedAbove) compact(path);
    }
  }

  private pathOf(session: string): string {
    return join(this.folder, `${checksum(session)}.jsonl`);
  }
}
