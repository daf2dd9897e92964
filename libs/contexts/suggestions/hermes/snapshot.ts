/** Opens a private copy of a SQLite database. Even a read-only connection would write lock files beside the original. */
import { constants } from 'node:fs';
import { chmod, copyFile, mkdtemp, open, realpath, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Database } from 'node-sqlite3-wasm';

const maxAttempts = 5;
const walHeaderSize = 32;

const codeOf = (error: unknown) => (error instanceof Error && 'code' in error ? error.code : undefined);

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
  return undefined;
}

/**
 * While a write-ahead log keeps its header, it holds every page that a checkpoint could have changed under the copy.
 * Without a log, the file itself must hold still.
 */
async function versionOf(path: string): Promise<string> {
  const log = await open(`${path}-wal`).catch(unlessMissing);
  try {
    const header = await log?.read({ length: walHeaderSize });
    if (header?.bytesRead === walHeaderSize) return header.buffer.toString('hex', 0, walHeaderSize);
  } finally {
    await log?.close();
  }
  const { size, mtimeMs } = await stat(path);
  return `${size} ${mtimeMs}`;
}

async function copy(from: string, to: string): Promise<void> {
  await copyFile(from, to, constants.COPYFILE_FICLONE);
  await chmod(to, 0o600);
}

async function copySteadily(path: string, to: string): Promise<void> {
  for (let attempt = 0; attempt < maxAttempts; attempt++) {
    const before = await versionOf(path);
    await copy(path, to);
    for (const suffix of ['-wal', '-journal']) {
      await rm(to + suffix, { force: true });
      await copy(path + suffix, to + suffix).catch(unlessMissing);
    }
    if ((await versionOf(path)) === before) return;
  }
  throw new Error('it keeps changing; try again when Hermes is idle');
}

export async function withSnapshot<T>(path: string, read: (database: Database) => Promise<T>): Promise<T> {
  // The log lies beside the file itself, not beside a link to it.
  const original = await realpath(path).catch(unlessMissing);
  if (original === undefined) throw new Error('it does not exist');
  if (!(await stat(original)).isFile()) throw new Error('it is not a file');

  const { default: sqlite } = await import('node-sqlite3-wasm');
  const folder = await mkdtemp(join(tmpdir(), 'gatehouse-hermes-'));
  try {
    await copySteadily(original, join(folder, 'state.db'));
    const database = new sqlite.Database(join(folder, 'state.db'));
    try {
      // WebAssembly has no shared memory, and only in this mode does SQLite read a write-ahead log without it.
      database.exec('pragma locking_mode = exclusive; select count(*) from sqlite_schema');
      // The files are open now. Where they can lose their names, not even Ctrl-C leaves a copy of the transcripts.
      if (process.platform !== 'win32') await rm(folder, { recursive: true });
      return await read(database);
    } finally {
      database.close();
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
