/** Finds what is wrong with a file's permission bits. */
import type { Hit } from '../../rule.js';
import { rules } from '../rules.js';

const [fileType, folder, link] = [0o170000, 0o040000, 0o120000];
const [setuid, setgid, sticky] = [0o4000, 0o2000, 0o1000];
const [readableByOthers, writableByAll] = [0o044, 0o002];

export function judgeMode(path: string, written: string | number, isSecret: boolean): Hit[] {
  const mode = typeof written === 'number' ? written : Number.parseInt(written.replace('0o', ''), 8);
  const type = mode & fileType;
  // A link's own bits mean nothing. On a folder, setgid only passes the group on, and sticky makes sharing safe.
  if (type === link) return [];
  const anomalies = [
    [rules.exposedSecret, isSecret && mode & readableByOthers, 'holds a secret, and other users can read it'],
    [rules.setuidFile, type !== folder && mode & (setuid | setgid), "runs with its owner's or its group's rights"],
    [rules.writableFile, mode & writableByAll && !(type === folder && mode & sticky), 'can be changed by every user'],
  ] as const;
  const octal = (mode & 0o7777).toString(8).padStart(4, '0');
  return anomalies
    .filter(([, applies]) => applies)
    .map(([rule, , problem]) => ({ rule, reason: `${path} ${problem} (mode ${octal}).`, text: path }));
}
