/** A tenant that has had a day's worth of workloads' keys, beside one that has had a hundred. */
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Server } from '../../support/installation.js';
import { signingKey } from '../../support/signing-key.js';
import { Api } from '../../support/tenant.js';
import { alternate, load, summary } from './load.js';
import { asking, tenantWithPolicy, type Rig } from './rig.js';

const issuer = 'https://ci.example.com';

async function timed(work: () => Promise<unknown>, times = 21) {
  const took: number[] = [];
  while (took.length < times) {
    const started = performance.now();
    await work();
    took.push(performance.now() - started);
  }
  return Number(took.sort((one, other) => one - other)[times >> 1].toFixed(1));
}

async function tenantWithJobs(server: Server, count: number) {
  const [tenant, key] = [await tenantWithPolicy(server), await signingKey('ES256')];
  const rule = { name: 'ci', issuer, audience: 'gatehouse', claims: { repository_owner_id: 42 }, fleet: 'default' };
  await tenant.admin.ok('PUT', '/v1/identity', { workloads: [{ ...rule, jwks: { keys: [key.jwk] } }] });
  let run = 0;
  async function job() {
    const claims = { iss: issuer, aud: 'gatehouse', repository_owner_id: '42', repository: 'acme/shop', run_id: run++ };
    const body = { subject_token: await key.sign(claims) };
    return new Api(server.url, (await new Api(server.url).ok('POST', `/v1/tenants/${tenant.id}/tokens`, body)).key);
  }
  const started = performance.now();
  const jobs = await pLimit(32).map(Array.from({ length: count }), job);
  console.log(`${count} exchanges: ${Math.round((count * 1000) / (performance.now() - started))} a second`);
  return { ...tenant, job, jobs: jobs.slice(-100) };
}

export async function workloads({ server, mix, seconds }: Rig) {
  const tenants = {
    '100 keys': await tenantWithJobs(server, 100),
    '100,000 keys': await tenantWithJobs(server, 100_000),
  };
  const targets = Object.fromEntries(Object.entries(tenants).map(([name, { jobs }]) => [name, asking(jobs, mix)]));
  await alternate(targets, 64, 1, seconds);
  console.table(await alternate(targets, 64, 5, seconds));

  const busy = targets['100,000 keys'];
  const samples = { alone: [], '10 exchanges a second': [] };
  for (let round = 0; round < 5; round++) {
    samples.alone.push(await load(busy, 64, seconds));
    const exchanges = Array.from({ length: seconds * 10 }, (_, at) =>
      setTimeout(at * 100).then(tenants['100,000 keys'].job),
    );
    samples['10 exchanges a second'].push(await load(busy, 64, seconds));
    await Promise.all(exchanges);
  }
  console.table(Object.fromEntries(Object.entries(samples).map(([name, taken]) => [name, summary(taken)])));

  for (const [name, { admin, job }] of Object.entries(tenants))
    console.log(`${name}, in ms:`, {
      exchange: await timed(job),
      keys: await timed(() => admin.ok('GET', '/v1/keys')),
      agents: await timed(() => admin.ok('GET', '/v1/agents')),
      'removing the rule': await timed(() => admin.ok('PUT', '/v1/identity', {}), 1),
    });
}
