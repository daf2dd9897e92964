/** The other files that a path may name for a host than for the engine, which reads it as a shell would. */
import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { expandHome, followLinks } from '#files';

/** A folder that a variable may have moved, with the name in the home folder by which the engine protects its files. */
export interface MovedFolder {
  readonly folder: string | undefined;
  readonly usualName: string;
}

/** What the paths in a tool call are read against. */
export interface CallContext {
  readonly cwd: string;
  readonly movedFolders: readonly MovedFolder[];
}

/**
 * Hosts cancel `..` before they look at the disk, and expand no variable, so `$X/../a` and `link/../a` are plain `a`.
 * Undefined if the engine comes to the same file.
 */
function cancelled(path: string, cwd: string): string | undefined {
  if (!/(?:^|[/\\])\.\.(?:[/\\]|$)/.test(path)) return undefined;
  const plain = resolve(expandHome(cwd), path);
  const real = followLinks(plain);
  const isOtherLink = real !== plain && real !== followLinks(isAbsolute(path) ? path : cwd + sep + path);
  return isOtherLink || /^~|[$%]/.test(path) ? plain : undefined;
}

/** For a file in a moved folder, where it would usually be. */
export function usualPathOf(path: string, { cwd, movedFolders }: CallContext): string | undefined {
  for (const { folder, usualName } of movedFolders) {
    if (!folder || resolve(folder).endsWith(sep + usualName)) continue;
    const inside = relative(followLinks(resolve(folder)), followLinks(resolve(expandHome(cwd), expandHome(path))));
    if (inside.split(sep)[0] !== '..' && !isAbsolute(inside)) return join('~', usualName, inside);
  }
  return undefined;
}

/** The path as it was written, first. Some hosts trim it. */
export function variantsOf(written: string, context: CallContext): string[] {
  const variants = [written, written.trim()].flatMap((path) => [
    path,
    cancelled(path, context.cwd),
    usualPathOf(path, context),
  ]);
  return [...new Set(variants)].filter((path): path is string => Boolean(path));
}

/** Where the path leads on this machine. Undefined when that adds nothing to the path as it was written. */
export function realPathOf(path: string, cwd: string): string | undefined {
  const home = homedir();
  const expanded = expandHome(path);
  // Not `resolve`, which would cancel `link/..` before the link is followed.
  const real = followLinks(isAbsolute(expanded) ? expanded : cwd + sep + expanded);
  if (real !== resolve(cwd, expanded)) return real;
  // The server knows a home folder only in its usual places.
  return real.startsWith(home + sep) ? `~${real.slice(home.length)}` : undefined;
}
