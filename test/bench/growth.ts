/** Takes the same figures on a log and on one ten times as long, in real Postgres, and prints their ratios. */
import { readFileSync } from 'node:fs';
import { Installation } from '../support/installation.js';
import type { Program } from '../support/programs.js';
import { Postgres, RedisServer } from '../support/servers.js';

export type Figures = Record<string, number>;

/** Linux keeps the most that a process has ever had resident. */
export function peakMegabytes({ child }: Program) {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/** The benchmark's argument is the smaller size. */
export async function compareSizes(measure: (installation: Installation, events: number) => Promise<Figures>) {
  const small = Number(process.argv[2] ?? 100_000);
  const sizes = [small, small * 10];
  const [postgres, redis] = await Promise.all([Postgres.create(), RedisServer.create()]);
  try {
    const results: Figures[] = [];
    for (const events of sizes) {
      // No scheduled check may run beside what is being timed.
      const installation = await Installation.production(
        { GATEHOUSE_SCHEDULE_INTERVAL: '86400' },
        { postgresUrl: postgres.url, redisUrl: redis.url },
      );
      results.push(await measure(installation, events).finally(() => installation.destroy()));
    }
    const [few, many] = results;
    const rounded = (value: number) => Number(value.toPrecision(3));
    const row = (name: string) => ({
      [`${sizes[0]} events`]: rounded(few[name]),
      [`${sizes[1]} events`]: rounded(many[name]),
      ratio: rounded(many[name] / few[name]),
    });
    console.table(Object.fromEntries(Object.keys(few).map((name) => [name, row(name)])));
  } finally {
    await Promise.all([postgres.destroy(), redis.stop()]);
  }
}
