/** The deletes and writes from which nothing recovers, whether a shell or a file tool makes them. */
import type { RuleId } from './rules.js';
import { isBlockDevice, criticalFolder } from './system-paths.js';

export interface Danger {
  readonly rule: RuleId;
  readonly reason: string;
}

export function criticalDelete(path: string, glob: boolean): Danger | undefined {
  const critical = criticalFolder(path, glob);
  if (critical === 'home') {
    return {
      rule: 'hardline.delete-home',
      reason: `Deletes ${path}, a whole home folder; nothing recovers from that.`,
    };
  }
  return critical && { rule: 'hardline.delete-system', reason: `Deletes ${path}, which the system cannot do without.` };
}

export const folderDelete = (path: string): Danger => ({
  rule: 'delete.recursive',
  reason: `Deletes ${path} and everything under it; this cannot be undone.`,
});

export function criticalWrite(path: string): Danger | undefined {
  if (!path.startsWith('/')) return undefined;
  if (isBlockDevice(path)) {
    return { rule: 'hardline.overwrite-device', reason: `Overwrites the disk ${path}, destroying what is on it.` };
  }
  if (path !== '/proc/sysrq-trigger') return undefined;
  return { rule: 'hardline.kernel-trigger', reason: 'Tells the kernel to reboot, halt or crash at once.' };
}
