/** For benchmarks of fairness: a server, one tenant's burden, and how long decisions wait meanwhile. */
import { setTimeout } from 'node:timers/promises';
import { Installation, type Env, type Server } from '../support/installation.js';
import { Postgres, RedisServer } from '../support/servers.js';
import type { Api } from '../support/tenant.js';

/** Gives `work` a way to start servers, each on a new database. */
export async function withServers(work: (serve: (env?: Env, worker?: boolean) => Promise<Server>) => Promise<void>) {
  const [postgres, redis] = await Promise.all([Postgres.create({ durable: true }), RedisServer.create()]);
  const installations: Installation[] = [];
  try {
    await work(async (env = {}, worker = true) => {
      const installation = await Installation.production(env, { postgresUrl: postgres.url, redisUrl: redis.url });
      installations.push(installation);
      return installation.serve({ worker });
    });
  } finally {
    for (const installation of installations) await installation.destroy();
    await Promise.all([postgres.destroy(), redis.stop()]);
  }
}

/** The body is made beforehand and the answer is not parsed, so that neither delays the measurements. */
export async function send({ url, key }: Api, method: string, path: string, body: Buffer) {
  const answer = await fetch(url + path, { method, headers: { authorization: `Bearer ${key}` }, body });
  await answer.arrayBuffer();
  return answer.status;
}

export async function waitsDuring<T>(agent: Api, work: () => Promise<T>) {
  for (let warm = 0; warm < 30; warm++) await agent.decide('ls');
  const state = { ended: 0 };
  const began = performance.now();
  const result = work().finally(() => (state.ended = performance.now()));
  const waits: number[] = [];
  do {
    const started = performance.now();
    await agent.decide('ls');
    waits.push(performance.now() - started);
    await Promise.race([setTimeout(5), result]);
  } while (!state.ended);
  waits.sort((a, b) => a - b);
  const at = (share: number) => waits[Math.floor(share * (waits.length - 1))].toFixed(0);
  const took = ((state.ended - began) / 1000).toFixed(1);
  return { result: await result, text: `${took} s; waits: median ${at(0.5)}, p99 ${at(0.99)}, longest ${at(1)} ms` };
}
