/** What is at a path. A path through a file leads to nothing, which only some versions of Node say without throwing. */
import { statSync, type Stats } from 'node:fs';

export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

export const isFile = (path: string): boolean => statsOf(path)?.isFile() === true;

export const isFolder = (path: string): boolean => statsOf(path)?.isDirectory() === true;
