/** Looks at files that a stranger may have laid out: a read is bounded, and never waits on a pipe or a device. */
import { closeSync, constants, fstatSync, lstatSync, openSync, readSync, statSync, type Stats } from 'node:fs';
import { dirname, isAbsolute, resolve, sep } from 'node:path';
import { expandHome } from '#files';

export function orNothing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** What the path leads to. */
export const targetAt = (path: string): Stats | undefined => orNothing(() => statSync(path, { throwIfNoEntry: false }));

/** What is at the path itself, which may be a link. */
export const entryAt = (path: string): Stats | undefined => orNothing(() => lstatSync(path, { throwIfNoEntry: false }));

/** At most so many bytes of a regular file. Undefined for anything else. */
export function bytesOf(path: string, most: number, from = 0): Buffer | undefined {
  // Opening a device can have an effect of its own.
  if (!targetAt(path)?.isFile()) return undefined;
  return orNothing(() => {
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(most, fstatSync(file).size - from)));
      return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, from));
    } finally {
      closeSync(file);
    }
  });
}

export const textIn = (path: string, most = 1 << 20): string | undefined => bytesOf(path, most)?.toString();

export const isUnder = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** The path itself first, and the root last. */
export function upFrom(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [path, ...upFrom(parent)];
}

/** Where a path in the engine's spelling is on this machine. Undefined if that depends on a folder that is not given. */
export function onDisk(path: string, folder?: string): string | undefined {
  const expanded = expandHome(path);
  if (isAbsolute(expanded)) return resolve(expanded);
  return folder === undefined || /^[~$]/.test(expanded) ? undefined : resolve(folder, expanded);
}
