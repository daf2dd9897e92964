/** Whether someone who is no administrator can change a file that a pinned hook rests on. */
import { closeSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { followLinks, isFile, statsOf } from '#files';
import { upFrom } from '../gather/disk.js';
import { exposureOf } from './pin.js';

const stickyBit = 0o1000;

function canWrite(file: string): boolean {
  try {
    closeSync(openSync(file, 'r+'));
    return true;
  } catch {
    return false;
  }
}

function exposureAt(path: string): string[] {
  const stats = statsOf(path);
  // In a folder such as /tmp, only a file's owner may replace it.
  const isShared = stats?.isDirectory() && stats.uid === 0 && stats.mode & stickyBit;
  const exposure = stats && !isShared && exposureOf(stats);
  return exposure ? [`${path} ${exposure}`] : [];
}

/** As "/opt/node belongs to the user 501, not to root". Whoever can write a folder on the way can replace the file. */
export function whyReplaceable(path: string): string | undefined {
  if (process.platform === 'win32') return canWrite(path) ? `${path} can be written by this account` : undefined;
  return [...upFrom(path), ...upFrom(followLinks(path))].flatMap(exposureAt)[0];
}

/** The launcher runs the bundles beside it. */
export function whyProgramReplaceable(path: string): string | undefined {
  const bundle = join(dirname(followLinks(path)), 'bundles', 'hook.js');
  return whyReplaceable(path) ?? (isFile(bundle) ? whyReplaceable(bundle) : undefined);
}
