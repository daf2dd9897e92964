/** The one path guard, for file tools, tool calls and shell commands. */
import type { Hit } from '../../rule.js';
import type { Access, FileResource } from '../resources.js';
import { protectionsOf } from './classify.js';

export const accessVerbs: Record<Access, string> = {
  read: 'Reads',
  write: 'Writes',
  delete: 'Deletes',
  send: 'Sends out',
};

export function judgePath({ access, path, glob, recursive }: Omit<FileResource, 'kind'>): Hit[] {
  const changes = access === 'write' || access === 'delete';
  // A folder cannot be told from a file here, and whatever reads or removes one takes all of it.
  const whole = { glob, recursive: recursive || access !== 'write' };
  return protectionsOf(path, changes, whole).map(({ rule, what, ruleset }) => ({
    rule,
    ...(ruleset && { ruleset }),
    reason: `${accessVerbs[access]} ${glob ? `${path} and so maybe a protected file` : path}, ${what}.`,
    text: path,
    outward: access === 'send',
  }));
}
