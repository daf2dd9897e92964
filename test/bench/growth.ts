/** Takes the same figures on a log and on one ten times as long, in real Postgres, and prints their ratios. */
import { Installation } from '../support/installation.js';
import { Postgres, RedisServer } from '../support/servers.js';
import type { Api } from '../support/tenant.js';

export type Figures = Record<string, number>;

export interface Sized {
  installation: Installation;
  events: number;
  figures: Figures;
}

const rounds = 51;

/** The median time of a full page. The logs take turns, so that whatever else the machine does weighs on both alike. */
export async function timePages(
  logs: (Sized & { auditor: Api })[],
  pages: Record<string, string>,
  suffix = (_: Sized) => '',
) {
  for (const [name, path] of Object.entries(pages)) {
    const times = logs.map((): number[] => []);
    for (let round = 0; round < rounds; round++) {
      for (const [index, log] of logs.entries()) {
        const started = performance.now();
        const { items } = await log.auditor.ok('GET', path + suffix(log));
        times[index].push(performance.now() - started);
        if (items.length !== 100) throw new Error(`${path} gave ${items.length} items rather than a full page.`);
      }
    }
    for (const [index, { figures }] of logs.entries()) figures[name] = times[index].sort((a, b) => a - b)[rounds >> 1];
  }
}

/** The benchmark's argument is the smaller size. `measure` fills in the figures of both. */
export async function compareSizes(measure: (logs: Sized[]) => Promise<unknown>) {
  const small = Number(process.argv[2] ?? 100_000);
  const [postgres, redis] = await Promise.all([Postgres.create(), RedisServer.create()]);
  const logs: Sized[] = [];
  try {
    for (const events of [small, small * 10]) {
      // No scheduled check may run beside what is being timed.
      const installation = await Installation.production(
        { GATEHOUSE_SCHEDULE_INTERVAL: '86400' },
        { postgresUrl: postgres.url, redisUrl: redis.url },
      );
      logs.push({ installation, events, figures: {} });
    }
    await measure(logs);
    const [few, many] = logs;
    const rounded = (value: number) => Number(value.toPrecision(3));
    const row = (name: string) => ({
      [`${few.events} events`]: rounded(few.figures[name]),
      [`${many.events} events`]: rounded(many.figures[name]),
      ratio: rounded(many.figures[name] / few.figures[name]),
    });
    console.table(Object.fromEntries(Object.keys(few.figures).map((name) => [name, row(name)])));
  } finally {
    await Promise.all(logs.map(({ installation }) => installation.destroy()));
    await Promise.all([postgres.destroy(), redis.stop()]);
  }
}
