/** Compares mining a log with mining one ten times as long, in real Postgres. */
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { Installation } from '../support/installation.js';
import { Postgres, RedisServer } from '../support/servers.js';
import { listed, runOf } from '../support/suggestions.js';
import type { Api } from '../support/tenant.js';
import { seedLog, type Work } from './seed.js';

const small = Number(process.argv[2] ?? 100_000);
const sizes = [small, small * 10];

/** One decision in ten asks, about 200 different commands. */
const work = Array.from({ length: 2000 }, (_, n): Work => {
  if (n % 10 !== 0) return ['git status --short'];
  if (n % 100 === 0) return [`rm -rf ./build-${n}`];
  if (n % 100 === 10) return [`systemctl stop database-${n}`, 'deny'];
  return [n % 100 < 50 ? `docker restart worker-${n}` : `systemctl restart app-${n}.service`];
});

async function secondsToMine(admin: Api) {
  const started = await admin.ok('POST', '/v1/suggestions/runs');
  let run = started;
  for (; run.finished_at === null; await setTimeout(200)) run = await runOf(admin, started);
  if (run.status !== 'done') throw new Error(`The run ended as ${run.status}.`);
  return (Date.parse(run.finished_at) - Date.parse(run.created_at)) / 1000;
}

async function measure(installation: Installation, events: number): Promise<Record<string, number>> {
  const server = await installation.serve({ worker: false });
  const tenant = await server.tenant();
  await seedLog(installation, tenant, { events, work });
  const worker = await installation.worker();
  // The first run also warms the worker up.
  await secondsToMine(tenant.admin);
  const seconds = await secondsToMine(tenant.admin);

  await listed(tenant.admin);
  const started = performance.now();
  const items: { count: number }[] = await listed(tenant.admin);
  const listing = performance.now() - started;
  if (items.length !== 2) throw new Error(`Expected two wildcards, but got ${JSON.stringify(items)}.`);
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${worker.child.pid}/status`, 'utf8'));
  return {
    'approvals counted': items[0].count + items[1].count,
    'mining, s': seconds,
    'the list, ms': listing,
    "worker's peak MB": Number(peak?.[1]) / 1024,
  };
}

const [postgres, redis] = await Promise.all([Postgres.create(), RedisServer.create()]);
try {
  const results: Record<string, number>[] = [];
  for (const events of sizes) {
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
