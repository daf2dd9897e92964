import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Installation, type Server } from '../support/installation.js';
import { eventually, type Program } from '../support/programs.js';
import { hasServerPrograms, Postgres, redisCommand, RedisServer } from '../support/servers.js';
import { requestFor, type Tenant } from '../support/tenant.js';
import { startDatabaseProxy } from './database-proxy.js';
import { startTraffic, type Traffic } from './traffic.js';

describe.skipIf(!hasServerPrograms)(
  'under load, nothing answered is lost, doubled or stale after',
  { timeout: 240_000 },
  () => {
    let postgres: Postgres;
    let redis: RedisServer;
    let proxy: Awaited<ReturnType<typeof startDatabaseProxy>>;
    let installation: Installation;
    let replicas: Server[];
    let worker: Program;

    beforeAll(async () => {
      [postgres, redis] = await Promise.all([Postgres.create(), RedisServer.create()]);
      proxy = await startDatabaseProxy(postgres.url);
      installation = await Installation.postgres({}, { postgresUrl: proxy.url, redisUrl: redis.url });
      [worker, ...replicas] = await Promise.all([
        installation.worker(),
        installation.serve({ worker: false }),
        installation.serve({ worker: false }),
      ]);
    });

    afterAll(async () => {
      await installation?.destroy();
      proxy?.close();
      await Promise.all([postgres?.destroy(), redis?.stop()]);
    });

    function fault(name: string, inject: (traffic: Traffic, tenant: Tenant) => Promise<unknown>) {
      test(name, async () => {
        const tenants = await Promise.all(Array.from({ length: 5 }, () => replicas[0].tenant()));
        const traffic = await startTraffic(tenants, () => replicas);
        await inject(traffic, tenants[0]);
        await traffic.progress();
        expect(await traffic.check()).toEqual([]);
        expect([worker, ...replicas.map(({ program }) => program)].map(({ running }) => running)).toEqual([
          true,
          true,
          true,
        ]);
      });
    }

    fault('kill -9 of a replica', async (traffic) => {
      replicas[0] = await replicas[0].restart('SIGKILL', () => traffic.progress());
      expect(traffic.retries).toBeGreaterThan(0);
    });

    fault('kill -9 of the worker', async (traffic) => {
      await worker.stop('SIGKILL');
      await traffic.progress();
      worker = await installation.worker();
    });

    for (const mode of ['fast', 'immediate'] as const) {
      fault(`a restart of Postgres (${mode})`, async (_, { agent }) => {
        await postgres.stop(mode);
        for (const route of ['/v1/decisions', '/v1/evaluations'])
          expect((await agent.request('POST', route, requestFor('ls'))).status).toBe(503);
        expect([
          (await agent.request('GET', '/readyz')).status,
          (await agent.request('GET', '/healthz')).status,
        ]).toEqual([503, 200]);
        await postgres.start();
      });
    }

    fault('connections cut in mid-commit', async (traffic) => {
      proxy.cutsLeft = 40;
      await eventually(() => proxy.cutsLeft === 0, 90);
      expect(traffic.retries).toBeGreaterThan(0);
      const sharedCommits = 'select from events group by xmin::text having count(distinct tenant_id) > 1';
      await eventually(async () => (await installation.sql(sharedCommits)).length > 0);
    });

    fault('Redis stopped', async (traffic) => {
      await redis.stop();
      await traffic.progress();
      await redis.start();
    });

    fault('Redis flushed', async (traffic) => {
      for (let flush = 0; flush < 3; flush++) {
        await redisCommand(redis.url, 'flushall');
        await traffic.progress();
      }
    });

    fault('Redis hanging', async (traffic) => {
      redis.program.child.kill('SIGSTOP');
      for (let turn = 0; turn < 3; turn++) await traffic.progress();
      redis.program.child.kill('SIGCONT');
    });

    fault('a rolling restart', async (traffic) => {
      for (const [index, replica] of replicas.entries()) {
        replicas[index] = await replica.restart('SIGTERM');
        expect(await replica.program.exited).toBe(0);
        await traffic.progress();
      }
      expect(await worker.stop()).toBe(0);
      worker = await installation.worker();
    });
  },
);
