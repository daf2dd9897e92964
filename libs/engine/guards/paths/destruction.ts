/** Gives a file tool's delete or write the verdict that it has in the shell. */
import { folderDelete, criticalDelete, criticalWrite } from '../../command/destruction.js';
import { commandRules } from '../../command/rules.js';
import type { Hit } from '../../rule.js';
import type { Access } from '../resources.js';
import { hasWildcard } from './name-glob.js';

/** `path` is normalised. A critical folder is known by its name; of any other, the caller says that it is a folder. */
export function judgeDestruction(access: Access, path: string, isFolder: boolean): Hit[] {
  const danger =
    access === 'delete'
      ? (criticalDelete(path, hasWildcard(path)) ?? (isFolder && folderDelete(path)))
      : access === 'write' && criticalWrite(path);
  if (!danger) return [];
  const losses = danger.rule === 'delete.recursive' ? [{ kind: 'deletes', path } as const] : undefined;
  return [{ rule: commandRules[danger.rule], reason: danger.reason, text: path, losses }];
}
