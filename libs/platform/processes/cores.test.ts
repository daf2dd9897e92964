import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { usableCores } from './cores.js';

const v1 = (quota: number) => ({ 'cpu/cpu.cfs_quota_us': `${quota}\n`, 'cpu/cpu.cfs_period_us': '100000\n' });

test.each([
  ['no cgroups', undefined, {}, 16],
  ['no quota', '0::/', { 'cpu.max': 'max 100000\n' }, 16],
  ['a quota, rounded down', '0::/', { 'cpu.max': '350000 100000\n' }, 3],
  ['less than a core', '0::/', { 'cpu.max': '25000 100000\n' }, 1],
  ['more than the machine has', '0::/', { 'cpu.max': '6400000 100000\n' }, 16],
  ["a parent's lower quota", '0::/a/b', { 'a/cpu.max': '200000 100000', 'a/b/cpu.max': '400000 100000' }, 2],
  ['v1, mounted at its own group', '5:cpuset:/x\n4:cpu,cpuacct:/docker/abc\n0::/', v1(400_000), 4],
  ['v1 with no quota', '4:cpu,cpuacct:/', v1(-1), 16],
])('of 16 cores, with %s', (_, groups, files: Record<string, string>, expected) => {
  const root = mkdtempSync(join(tmpdir(), 'gatehouse-cgroup-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  if (groups) write('proc/self/cgroup', `${groups}\n`);
  for (const [name, text] of Object.entries(files)) write(`sys/fs/cgroup/${name}`, text);
  expect(usableCores(root, 16)).toBe(expected);
});
