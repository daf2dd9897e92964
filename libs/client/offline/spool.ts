/** Decisions and reports that wait for their upload. Each is a file, so parallel hooks need no lock, and a crash tears none. */
import { closeSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { OfflineDecision, OutcomeReport, SignedStatement } from '#contract';
import { makeFolderOf, modifiedAt, namesIn, readJson, writeWhole } from './store.js';

/** Every text in it is masked. */
export type SpoolEntry = { readonly bundle: SignedStatement } & (
  { readonly decision: OfflineDecision } | { readonly report: OutcomeReport }
);

export type EntryKind = 'decision' | 'report';

const maxSpoolBytes = 64 << 20;
/** An entry that the server would refuse for its size could never reach the log. */
const maxEntryBytes = (2 << 20) - 1024;
const abandonedAfter = 3_600_000;

/** A name is `TIME-RANDOM-KIND-BYTES.json`, so that one listing gives the order and the totals. */
const kindOf = (name: string) => name.split('-')[2];
export const timeOf = (name: string): number => parseInt(name) / 1000;
export const bytesOf = (name: string): number => parseInt(name.split('-')[3] ?? '') || 0;

/** So that the entries of one process keep their order within a millisecond. */
let lastTime = 0;

/** Without this, a power cut could undo a rename. Windows cannot open a folder. */
function flushNames(folder: string): void {
  if (process.platform === 'win32') return;
  const handle = openSync(folder, 'r');
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
}

export class Spool {
  private readonly folder;
  readonly rejectedFolder;

  constructor(storeFolder: string) {
    this.folder = join(storeFolder, 'spool');
    this.rejectedFolder = join(storeFolder, 'rejected');
  }

  /** Oldest first. */
  names(): string[] {
    return namesIn(this.folder)
      .filter((name) => name.endsWith('.json'))
      .sort();
  }

  get isEmpty(): boolean {
    return this.names().length === 0;
  }

  get holdsDecisions(): boolean {
    return namesIn(this.folder).some((name) => name.endsWith('.json') && kindOf(name) === 'decision');
  }

  count(kind: EntryKind, names = this.names()): number {
    return names.filter((name) => kindOf(name) === kind).length;
  }

  /** Undefined if it is gone, or damaged. */
  read(name: string): SpoolEntry | undefined {
    const entry = readJson<SpoolEntry>(join(this.folder, name));
    return typeof entry?.bundle?.statement === 'string' && ('decision' in entry || 'report' in entry)
      ? entry
      : undefined;
  }

  /** Throws unless it is on the disk, with at most `most` of its kind. */
  add(entry: SpoolEntry, most: number): void {
    const kind: EntryKind = 'decision' in entry ? 'decision' : 'report';
    const text = JSON.stringify(entry);
    const bytes = Buffer.byteLength(text);
    if (bytes > maxEntryBytes) throw new Error(`The ${kind} is too large to be kept for the log.`);
    const refuseIfOver = (names: string[]) => {
      if (this.count(kind, names) > most) throw new Error(`The spool is full: ${most} ${kind}s wait for the server.`);
      if (names.reduce((sum, each) => sum + bytesOf(each), 0) > maxSpoolBytes)
        throw new Error(`The spool is full: ${maxSpoolBytes >> 20} MB wait for the server.`);
    };

    lastTime = Math.max(lastTime + 1, Date.now() * 1000);
    const name = `${lastTime}-${Math.random().toString(36).slice(2)}-${kind}-${bytes}.json`;
    // It is counted while it is a draft, which parallel hooks count too and no upload takes.
    const draft = join(this.folder, `${name}.new`);
    writeWhole(draft, text, true);
    try {
      refuseIfOver(namesIn(this.folder));
      renameSync(draft, join(this.folder, name));
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
    flushNames(this.folder);
  }

  remove(name: string): void {
    rmSync(join(this.folder, name), { force: true });
  }

  /** Keeps it for a person to look at, where it holds up no other. */
  reject(name: string): void {
    const kept = join(this.rejectedFolder, name);
    makeFolderOf(kept);
    if (modifiedAt(join(this.folder, name)) > 0) renameSync(join(this.folder, name), kept);
    let bytes = 0;
    for (const each of namesIn(this.rejectedFolder).sort().reverse())
      if ((bytes += bytesOf(each)) > maxSpoolBytes) rmSync(join(this.rejectedFolder, each), { force: true });
  }

  /** A hook that was killed before its draft had a name gave no answer either. */
  removeAbandonedDrafts(): void {
    for (const name of namesIn(this.folder))
      if (name.endsWith('.new') && modifiedAt(join(this.folder, name)) < Date.now() - abandonedAfter) this.remove(name);
  }
}
