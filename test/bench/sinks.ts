/**
 * Whether a sink keeps up with the service at full load, and what it costs decisions.
 * `npm run bench -- sinks [load] [combined] [backlog] [idle] [--seconds N]`. S3 needs SeaweedFS's `weed` on the PATH.
 */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import type { NewSink } from '#contract';
import type { Server } from '../support/installation.js';
import { eventually } from '../support/programs.js';
import { startS3, weed } from '../support/s3-server.js';
import type { Tenant } from '../support/tenant.js';
import { seedLog } from './seed.js';
import { load, summary } from './service/load.js';
import { asking, readMix, tenantWithPolicy, withServer } from './service/rig.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: 'string', default: '10' } },
});
const seconds = Number(values.seconds);
const rounds = 3;
const env = { GATEHOUSE_WEBHOOK_ALLOWED_RANGES: '127.0.0.1/32' };
const mix = readMix();

/** It reads each request and drops it, since a receiver's own work is not the sink's. At `/far` it answers late, at `/hang` never. */
const receiver = createServer((request, response) => {
  request.resume().on('end', () => {
    if (request.url === '/far') void setTimeout(100).then(() => response.end());
    else if (request.url !== '/hang') response.end('{}');
  });
}).listen(0, '127.0.0.1');
await once(receiver, 'listening');
const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
const s3 = weed ? await startS3() : undefined;

const sinks: Record<string, NewSink> = {
  webhook: { kind: 'webhook', url },
  'webhook, OCSF': { kind: 'webhook', url, format: 'ocsf' },
  'webhook, 100 ms away': { kind: 'webhook', url: `${url}/far` },
  splunk: { kind: 'splunk', url, token: 'token' },
  otlp: { kind: 'otlp', url },
  ...(s3 && { s3: { kind: 's3', url: await s3.bucket('bench'), ...s3.keys } }),
};

const caughtUp = ({ admin }: Tenant, id: string) =>
  eventually(async () => (await admin.client.sinks.get(id)).lag_events === 0, 600);

/** Decisions at 64 connections, and the sink's greatest lag meanwhile. */
async function underLoad(tenant: Tenant, settings?: NewSink) {
  const { sinks } = tenant.admin.client;
  const sink = settings && (await sinks.create({ start: 'now', ...settings }));
  const loading = load(asking([tenant.agent], mix), 64, seconds);
  let lag = 0;
  while (sink && !(await Promise.race([loading, setTimeout(250)])))
    lag = Math.max(lag, (await sinks.get(sink.id)).lag_seconds);
  const sample = await loading;
  if (sink) await sinks.remove(sink.id);
  return { sample, lag };
}

/** Each case in turn, so that a slow spell of the machine falls on all of them. */
async function compare(tenant: Tenant, cases: Record<string, NewSink>) {
  const runs = new Map<string, Awaited<ReturnType<typeof underLoad>>[]>();
  await underLoad(tenant, sinks.webhook);
  for (let round = 0; round < rounds; round++)
    for (const [name, settings] of [['no sink', undefined] as const, ...Object.entries(cases)])
      runs.set(name, [...(runs.get(name) ?? []), await underLoad(tenant, settings)]);
  const decisions = (name: string) => summary(runs.get(name)!.map(({ sample }) => sample));
  const rows = [...runs].map(([name, taken]) => [
    name,
    {
      ...decisions(name),
      'of no sink': Number((decisions(name)['per second'] / decisions('no sink')['per second']).toFixed(2)),
      'greatest lag, s': Math.max(...taken.map(({ lag }) => lag)),
    },
  ]);
  console.table(Object.fromEntries(rows));
  return decisions('no sink')['per second'];
}

/** A replica and a worker, as in production. */
async function split({ installation, program }: Server) {
  await program.stop();
  return { server: await installation.serve({ env, worker: false }), startWorker: () => installation.worker(env) };
}

const scenarios: Record<string, (parts: Awaited<ReturnType<typeof split>>) => Promise<void>> = {
  async load({ server, startWorker }) {
    await startWorker();
    await compare(await tenantWithPolicy(server), { ...sinks, hanging: { kind: 'webhook', url: `${url}/hang` } });
  },

  /** The API and the worker on one event loop, as `gatehouse serve` runs them. */
  async combined({ server: { installation, program } }) {
    await program.stop();
    await compare(await tenantWithPolicy(await installation.serve({ env })), { webhook: sinks.webhook });
  },

  async backlog({ server, startWorker }) {
    const tenant = await server.tenant();
    const events = 300_000;
    await seedLog(server.installation, tenant, { events, days: 1 });
    const worker = await startWorker();
    const rates: Record<string, number> = {};
    for (const [name, settings] of Object.entries(sinks)) {
      const started = performance.now();
      const { id } = await tenant.admin.client.sinks.create(settings);
      await caughtUp(tenant, id);
      rates[name] = Math.round((events * 1000) / (performance.now() - started));
      await tenant.admin.client.sinks.remove(id);
    }
    const full = await compare(tenant, { 'catching up': { ...sinks.webhook, start: 'beginning' } });
    for (const [name, rate] of Object.entries(rates))
      console.log(`${name} catches up at ${rate} events a second, ×${(rate / full).toFixed(1)} of full load`);
    console.log(`Peak memory of the worker: ${worker.megabytes()} MB`);
  },

  /** Postgres' own count of the time that it was busy, with nothing to deliver. */
  async idle({ server, startWorker }) {
    const tenants = await pLimit(8).map(Array.from({ length: 1000 }), () => server.tenant());
    await startWorker();
    const busy = async () => {
      const text = 'select active_time from pg_stat_database where datname = current_database()';
      return (await server.installation.sql(text))[0].active_time as number;
    };
    async function measure(what: string) {
      await setTimeout(30_000);
      const before = await busy();
      await setTimeout(30_000);
      console.log(`${what}: Postgres is busy for ${(((await busy()) - before) / 30).toFixed(1)} ms a second`);
    }
    await measure('1,000 tenants');
    const added = await pLimit(8).map(tenants, ({ admin }) => admin.client.sinks.create(sinks.webhook));
    for (const [at, { id }] of added.entries()) await caughtUp(tenants[at], id);
    await measure('1,000 tenants with a sink each');
  },
};

try {
  for (const name of positionals.length > 0 ? positionals : ['load', 'backlog']) {
    if (!scenarios[name]) throw new Error(`There is no scenario "${name}": ${Object.keys(scenarios).join(', ')}.`);
    await withServer(async (server) => scenarios[name](await split(server)));
  }
} finally {
  receiver.close().closeAllConnections();
  await s3?.stop();
}
