/** The deletes and writes from which nothing recovers, whether a shell or a file tool makes them. */
import type { Rule } from '../rule.js';
import { coreRules } from './rules.js';
import { isBlockDevice, vitalFolder } from './vital-paths.js';

export interface Danger {
  readonly rule: Rule;
  readonly reason: string;
}

export function vitalDelete(path: string, glob: boolean): Danger | undefined {
  const vital = vitalFolder(path, glob);
  if (vital === 'home') {
    return { rule: coreRules.deleteHome, reason: `Deletes ${path}, a whole home folder; nothing recovers from that.` };
  }
  return vital && { rule: coreRules.deleteSystem, reason: `Deletes ${path}, which the system cannot do without.` };
}

export const folderDelete = (path: string): Danger => ({
  rule: coreRules.deleteRecursive,
  reason: `Deletes ${path} and everything under it; this cannot be undone.`,
});

export function vitalWrite(path: string): Danger | undefined {
  if (!path.startsWith('/')) return undefined;
  if (isBlockDevice(path)) {
    return { rule: coreRules.overwriteDevice, reason: `Overwrites the disk ${path}, destroying what is on it.` };
  }
  if (path !== '/proc/sysrq-trigger') return undefined;
  return { rule: coreRules.kernelTrigger, reason: 'Tells the kernel to reboot, halt or crash at once.' };
}
