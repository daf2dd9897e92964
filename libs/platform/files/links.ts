/** Where a path really leads, which only the agent's own machine can tell. */
import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';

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

export const expandHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, () => homedir());

/** Undefined when it adds nothing to the path as it was written. */
export function realPathOf(path: string, cwd: string): string | undefined {
  const home = homedir();
  const expanded = expandHome(path);
  // Not `resolve`, which would cancel `link/..` before the link is followed.
  const real = followLinks(isAbsolute(expanded) ? expanded : cwd + sep + expanded);
  if (real !== resolve(cwd, expanded)) return real;
  // The server knows a home folder only in its usual places.
  return real.startsWith(home + sep) ? `~${real.slice(home.length)}` : undefined;
}
