/** How many cores this process may keep busy. Node 20's `availableParallelism` does not know of a container's CPU quota. */
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';

function read(...path: string[]): string {
  try {
    return readFileSync(join(...path), 'utf8').trim();
  } catch {
    return '';
  }
}

/** From cgroup v2's file, or v1's two. No quota is written as `max` and as -1. */
function quotaIn(folder: string): number {
  const text = read(folder, 'cpu.max') || `${read(folder, 'cpu.cfs_quota_us')} ${read(folder, 'cpu.cfs_period_us')}`;
  const [quota = NaN, period = NaN] = text.split(' ').map(Number);
  return quota > 0 && period > 0 ? quota / period : Infinity;
}

/** The quota of any group above ours binds too. A container may see its own group as the top one, under any name. */
function cpuQuota(root: string): number {
  const folders = read(root, 'proc/self/cgroup')
    .split('\n')
    .flatMap((line) => {
      const [, controllers, path = ''] = /^\d+:([^:]*):(.*)$/.exec(line) ?? [];
      if (controllers === undefined || (controllers && !controllers.split(',').includes('cpu'))) return [];
      const names = path.split('/');
      return names.map((_, depth) => join(root, 'sys/fs/cgroup', controllers && 'cpu', ...names.slice(0, depth + 1)));
    });
  return Math.min(...folders.map(quotaIn));
}

export const usableCores = (root = '/', cores = availableParallelism()): number =>
  Math.max(1, Math.floor(Math.min(cores, cpuQuota(root))));
