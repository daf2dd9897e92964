/** Takes the same figures on a log and on one ten times as long, in real Postgres, and prints their ratios. */
import { Installation } from '../support/installation.js';
import { Postgres, RedisServer } from '../support/servers.js';

export type Figures = Record<string, number>;

export interface Sized {
  installation: Installation;
  events: number;
  figures: Figures;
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
