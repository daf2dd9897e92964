/** What a program and its children use, from Linux's /proc, and their CPU profiles. */
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { eventually, root, type Program } from '../../support/programs.js';

/** Empty for a process that has ended, and on any other system. */
function readProc(pid: number, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const familyOf = (pid: number): number[] => [
  pid,
  ...(readProc(pid, `task/${pid}/children`).match(/\d+/g) ?? []).map(Number).flatMap(familyOf),
];

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

/** User and system time, with that of children that have ended. The kernel counts hundredths of a second. */
export const cpuMilliseconds = ({ child }: Program) =>
  10 *
  sum(
    familyOf(child.pid!).flatMap(
      (pid) => readProc(pid, 'stat').split(') ')[1]?.split(' ').slice(11, 15).map(Number) ?? [],
    ),
  );

/** Of its largest process. */
export const peakMegabytes = ({ child }: Program) =>
  Math.max(
    ...familyOf(child.pid!).map((pid) =>
      Math.round(Number(/VmHWM:\s*(\d+)/.exec(readProc(pid, 'status'))?.[1]) / 1024),
    ),
  );

/** The environment in which a server can be profiled. */
export const profilerEnv = (folder: string) => ({
  NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --import ${pathToFileURL(join(root, 'test/bench/fleet/profiler.mjs')).href}`,
  BENCH_PROFILES: resolve(folder),
});

/** Writes a profile of each process while `work` runs. */
export async function profiled(programs: Program[], folder: string, work: () => Promise<unknown>) {
  mkdirSync(folder, { recursive: true });
  const pids = programs.flatMap(({ child }) => familyOf(child.pid!));
  const toggle = () => pids.forEach((pid) => process.kill(pid, 'SIGUSR2'));
  const files = () => readdirSync(folder).filter((name) => pids.some((pid) => name.endsWith(`-${pid}.cpuprofile`)));
  toggle();
  await work();
  toggle();
  await eventually(() => files().length === pids.length);
  return files().map((name) => join(folder, name));
}
