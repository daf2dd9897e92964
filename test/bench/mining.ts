/** Compares mining a log with mining one ten times as long, in real Postgres. */
import { setTimeout } from 'node:timers/promises';
import { listed, runOf } from '../support/suggestions.js';
import type { Api } from '../support/tenant.js';
import { compareSizes, type Figures, type Sized } from './growth.js';
import { seedLog, type Work } from './seed.js';

/** One decision in ten asks, about 200 different commands. */
const work = Array.from({ length: 2000 }, (_, n): Work => {
  if (n % 10 !== 0) return ['git status --short'];
  if (n % 100 === 0) return [`rm -rf ./build-${n}`];
  if (n % 100 === 10) return [`systemctl stop database-${n}`, 'deny'];
  return [n % 100 < 50 ? `docker restart worker-${1000 + n}` : `systemctl restart app-${1000 + n}.service`];
});

async function secondsToMine(admin: Api) {
  const started = await admin.ok('POST', '/v1/suggestions/runs');
  let run = started;
  for (; run.finished_at === null; await setTimeout(200)) run = await runOf(admin, started);
  if (run.status !== 'done') throw new Error(`The run ended as ${run.status}.`);
  return (Date.parse(run.finished_at) - Date.parse(run.created_at)) / 1000;
}

async function measure({ installation, events }: Sized): Promise<Figures> {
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
  return {
    'approvals counted': items[0].count + items[1].count,
    'mining, s': seconds,
    'the list, ms': listing,
    "worker's peak MB": worker.megabytes(),
  };
}

await compareSizes(async (logs) => {
  for (const log of logs) log.figures = await measure(log);
});
