/** Enough of a file to tell later whether it changed, when, and whether it was as committed. */
import { lstatSync } from 'node:fs';
import { bytesOf, orNothing } from '../disk.js';
import { blobId } from '../git/blob.js';
import type { FileState } from './journal.js';

export const mostHashed = 4 << 20;

/** A file that was last changed before `since` is not read. Throws if it is not known whether anything is there. */
export function stateOf(path: string, since = 0): FileState | null {
  let stats;
  try {
    stats = lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOTDIR') throw error;
  }
  if (!stats) return null;
  const { size, mtimeMs, ctimeMs, mode } = stats;
  const bytes = stats.isFile() && size <= mostHashed && ctimeMs >= since ? bytesOf(path, size) : undefined;
  return {
    modified: Math.floor(mtimeMs),
    touched: Math.floor(ctimeMs),
    size,
    isExecutable: (mode & 0o100) !== 0 || undefined,
    isFolder: stats.isDirectory() || undefined,
    blob: bytes && blobId(bytes),
  };
}

/** False if that cannot be told. */
export const isAbsent = (path: string): boolean => orNothing(() => stateOf(path, Infinity)) === null;
