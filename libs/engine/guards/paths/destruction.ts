/** Gives a file tool's delete or write the verdict that it has in the shell. */
import { folderDelete, vitalDelete, vitalWrite } from '../../command/destruction.js';
import type { Hit } from '../../rule.js';
import type { Access } from './path-guard.js';
import { hasWildcard } from './name-glob.js';

/** `path` is normalised. A vital folder is known by its name; of any other, the caller says that it is a folder. */
export function judgeDestruction(access: Access, path: string, isFolder: boolean): Hit[] {
  const danger =
    access === 'delete'
      ? (vitalDelete(path, hasWildcard(path)) ?? (isFolder && folderDelete(path)))
      : access === 'write' && vitalWrite(path);
  return danger ? [{ ...danger, text: path }] : [];
}
