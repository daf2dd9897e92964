/** Publishes a large blocklist while another tenant asks for decisions, and shows how long those wait. */
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { once } from 'node:events';
import { Installation } from '../support/installation.js';
import { Postgres, RedisServer } from '../support/servers.js';
import type { Api } from '../support/tenant.js';

const rules = Number(process.argv[2] ?? 500_000);

/** In a thread, so that sending the list does not delay the measurements here. */
const publisher = `
  const { workerData: { url, key, rules }, parentPort } = require('node:worker_threads');
  const sites = Array.from({ length: rules }, (_, i) => 'host-' + i + '.site-' + (i % 9973) + '.example').join('\\n');
  const body = JSON.stringify({ source: 'security: { website_blocklist: { shared_files: [s] } }', files: { s: sites } });
  const started = performance.now();
  fetch(url + '/v1/policy', { method: 'PUT', headers: { authorization: 'Bearer ' + key }, body })
    .then((answer) => parentPort.postMessage({ status: answer.status, ms: performance.now() - started }));`;

async function waitsDuring<T>(agent: Api, work: Promise<T>) {
  const state = { done: false };
  const result = work.finally(() => (state.done = true));
  const waits: number[] = [];
  while (!state.done) {
    const started = performance.now();
    await agent.decide('ls');
    waits.push(performance.now() - started);
    await setTimeout(5);
  }
  waits.sort((a, b) => a - b);
  const at = (share: number) => waits[Math.floor(share * (waits.length - 1))].toFixed(1);
  return {
    result: await result,
    text: `median ${at(0.5)} ms, p99 ${at(0.99)} ms, longest ${at(1)} ms (${waits.length} decisions)`,
  };
}

const [postgres, redis] = await Promise.all([Postgres.create({ durable: true }), RedisServer.create()]);
const installations = {
  production: await Installation.production({}, { postgresUrl: postgres.url, redisUrl: redis.url }),
  embedded: Installation.embedded(),
};
try {
  for (const [mode, installation] of Object.entries(installations)) {
    const server = await installation.serve();
    const [large, bystander] = [await server.tenant('large'), await server.tenant('bystander')];
    const idle = await waitsDuring(bystander.agent, setTimeout(3000));
    const before = server.program.megabytes();
    const workerData = { url: server.url, key: large.admin.key, rules };
    const busy = await waitsDuring(bystander.agent, once(new Worker(publisher, { eval: true, workerData }), 'message'));
    const [{ status, ms }] = busy.result;
    const { verdict } = await large.agent.decide({ kind: 'url', url: 'https://host-7.site-7.example/' });
    if (status !== 200 || verdict !== 'deny')
      throw new Error(`The publication answered ${status}, and its rule gave ${verdict}.`);

    console.log(
      `${mode}: ${rules} rules published in ${(ms / 1000).toFixed(1)} s; peak MB ${before} → ${server.program.megabytes()}`,
    );
    console.log(`  another tenant, before: ${idle.text}\n  another tenant, during: ${busy.text}`);
    await server.program.stop();
  }
} finally {
  for (const installation of Object.values(installations)) await installation.destroy();
  await Promise.all([postgres.destroy(), redis.stop()]);
}
