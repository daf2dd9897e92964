/** Finds and runs the programs that tests need. */
import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/** `npm test` and the benchmarks run in the project's root. */
export const root = process.cwd();
export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));
export const binOf = (checkout: string) => join(checkout, readJson(checkout, 'package.json').bin.gatehouse);
export const bin = binOf(root);

/** On the PATH, or where Debian keeps Postgres and PgBouncer. */
export function findProgram(...names: string[]) {
  const debian = existsSync('/usr/lib/postgresql')
    ? readdirSync('/usr/lib/postgresql').map((version) => `/usr/lib/postgresql/${version}/bin`)
    : [];
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...debian.reverse(), '/usr/sbin'];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/** Inside the run's own folder when there is one, which is removed at the end. */
export const scratchFolder = (name = 'scratch') =>
  mkdtempSync(join(process.env.GATEHOUSE_TEST_SCRATCH ?? tmpdir(), `gatehouse-${name}-`));

/** Polls until `probe` gives something truthy without throwing, and returns that. */
export async function eventually<T>(probe: () => T | Promise<T>, seconds = 45): Promise<NonNullable<T>> {
  const deadline = Date.now() + seconds * 1000;
  for (let last, pause = 10; ; await setTimeout(pause), pause = Math.min(pause * 1.5, 250)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      last = error;
    }
    if (Date.now() > deadline)
      throw new Error(`Still not true after ${seconds} s: ${probe.toString()}`, { cause: last });
  }
}

export class Program {
  readonly child: ChildProcess;
  readonly exited: Promise<number | null>;
  stdout = '';
  stderr = '';

  constructor(path: string, args: string[], options: SpawnOptions = {}) {
    this.child = spawn(path, args, options);
    this.child.stdout?.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr?.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.child.stdin?.on('error', () => {});
    this.exited = once(this.child, 'close').then(([code]) => code);
  }

  get running() {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Resident megabytes, now or at their peak; 0 once it has ended, and on any system but Linux. */
  megabytes(when: 'now' | 'peak' = 'peak') {
    try {
      const status = readFileSync(`/proc/${this.child.pid}/status`, 'utf8');
      return Math.round(Number((when === 'now' ? /VmRSS:\s*(\d+)/ : /VmHWM:\s*(\d+)/).exec(status)?.[1] ?? 0) / 1024);
    } catch {
      return 0;
    }
  }

  /** Resolves with the exit code. */
  stop(signal: NodeJS.Signals = 'SIGTERM') {
    this.child.kill(signal);
    return this.exited;
  }
}
