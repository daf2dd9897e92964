/** Where a path really leads. */
import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

const maxLinks = 40;

function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Also for a file that does not exist yet, and for a link to one: writing to the link creates it. */
export function followLinks(path: string, links = 0): string {
  // Asked first, because an exception costs more than a system call.
  const isThere = attempt(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined;
  const real = isThere ? attempt(() => realpathSync.native(path)) : undefined;
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = followLinks(dirname(path), links);
  const target = isThere && links < maxLinks ? attempt(() => readlinkSync(path)) : undefined;
  return target === undefined ? join(folder, basename(path)) : followLinks(resolve(folder, target), links + 1);
}
