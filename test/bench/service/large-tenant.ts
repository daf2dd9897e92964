/** A tenant as a large fleet makes it: thousands of keys, and people who keep changing things. */
import { setTimeout } from 'node:timers/promises';
import type { Api, Tenant } from '../../support/tenant.js';
import { seedLog } from '../seed.js';
import { load, summary, type Sample } from './load.js';
import { asking, tenantWithPolicy, usualPolicy, type Rig } from './rig.js';

async function times<T>(count: number, work: (n: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < count)
    results.push(...(await Promise.all(Array.from({ length: 8 }, (_, n) => work(results.length + n)))));
  return results;
}

/** Starts `work` at a steady rate for as long as `measure` runs. */
async function meanwhile<T>(perSecond: number, work: () => Promise<unknown>, measure: () => Promise<T>): Promise<T> {
  const started: Promise<unknown>[] = [];
  const timer = setInterval(() => started.push(work()), 1000 / perSecond);
  const result = await measure().finally(() => clearInterval(timer));
  await Promise.all(started);
  return result;
}

let serial = 0;
const grant = async ({ agent, approver }: Tenant) =>
  approver.answer(await agent.decide(`rm -r old-${serial++}`), 'always');

/** The quickest of five. */
async function timeToFreeze({ admin }: Tenant) {
  let quickest = Infinity;
  for (let round = 0; round < 5; round++) {
    const started = performance.now();
    await admin.ok('PUT', '/v1/fleets/default/freeze', {});
    quickest = Math.min(quickest, performance.now() - started);
    await admin.ok('DELETE', '/v1/fleets/default/freeze');
  }
  return Math.round(quickest);
}

/** Decisions from 5,000 keys in turn, against those of one key. */
export async function keys({ server, mix, seconds }: Rig) {
  const tenant = await tenantWithPolicy(server);
  const agents: Api[] = await times(5000, () => tenant.key({ role: 'agent' }));
  const freezes = { '5,000 keys': await timeToFreeze(tenant), '4 keys': await timeToFreeze(await server.tenant()) };
  const requests = agents.map((_, n) => mix[n % mix.length]);
  const [one, all] = [asking([tenant.agent], requests), asking(agents, requests)];
  const replaceKey = async () => tenant.admin.ok('DELETE', `/v1/keys/${(await tenant.key({ role: 'agent' })).id}`);
  const publish = () => tenant.publish(`${usualPolicy}\n# ${serial++}`);
  const fromAll = () => load(all, 64, seconds);
  const shapes = {
    '1 key': () => load(one, 64, seconds),
    '5,000 keys': fromAll,
    '5,000 keys, 10 grants a second': () => meanwhile(10, () => grant(tenant), fromAll),
    '5,000 keys, 10 revocations a second': () => meanwhile(10, replaceKey, fromAll),
    '5,000 keys, a publication a second': () => meanwhile(1, publish, fromAll),
  };

  await load(all, 64, seconds * 3);
  const samples: Record<string, Sample[]> = {};
  for (let round = 0; round < 3; round++)
    for (const [name, measure] of Object.entries(shapes)) (samples[name] ??= []).push(await measure());
  const results = Object.entries(samples).map(([shape, taken]) => ({ shape, ...summary(taken) }));
  console.log('\nA large fleet, 64 connections');
  console.table(
    results.map((row) => ({ ...row, 'of 1 key': (row['per second'] / results[0]['per second']).toFixed(2) })),
  );
  console.log('Milliseconds to freeze a fleet with nothing waiting:', freezes);
}

/** How long a tenant's decisions wait while `migrate --rebuild` works on it. */
export async function rebuild({ server }: Rig) {
  const [decisions, grants] = [await server.tenant(), await server.tenant()];
  await seedLog(server.installation, decisions, { events: 300_000 });
  await times(2000, () => grant(grants));

  const results = [];
  for (const [log, { id, agent }] of Object.entries({ '300,000 events': decisions, '2,000 grants': grants })) {
    const started = performance.now();
    let ended = false;
    let longest = 0;
    const run = server.installation
      .run(['migrate', '--rebuild', '--json', '--tenant', id])
      .finally(() => (ended = true));
    for (; !ended; await setTimeout(20)) {
      const asked = performance.now();
      await agent.request('POST', '/v1/decisions', { action: { kind: 'command', command: 'ls' } });
      longest = Math.max(longest, performance.now() - asked);
    }
    const { rebuilt } = (await run).json();
    results.push({
      log,
      'events replayed': rebuilt.events,
      'whole ms': Math.round(performance.now() - started),
      'longest decision ms': Math.round(longest),
    });
  }
  console.table(results);
}
