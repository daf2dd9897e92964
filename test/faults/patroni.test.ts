import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Installation, type Server } from '../support/installation.js';
import { hasPatroni, PatroniCluster } from '../support/patroni.js';
import { redisCommand, RedisServer } from '../support/servers.js';
import { type Tenant } from '../support/tenant.js';
import { startTraffic } from './traffic.js';

describe.skipIf(!hasPatroni)('Patroni with a synchronous standby', { timeout: 400_000 }, () => {
  let cluster: PatroniCluster;
  let redis: RedisServer;
  let server: Server;
  let tenant: Tenant;

  beforeAll(async () => {
    await (cluster = new PatroniCluster()).start(3);
    const primary = await cluster.synchronousPrimary();
    redis = await RedisServer.create();
    const installation = await Installation.production({}, { postgresUrl: primary.url, redisUrl: redis.url });
    // The standbys come first.
    const hosts = [...cluster.members.filter((member) => member !== primary), primary].map(({ host }) => host);
    const url = installation.env.GATEHOUSE_DATABASE_URL!.replace(primary.host, hosts.join());
    server = await installation.serve({ env: { GATEHOUSE_DATABASE_URL: `${url}?target_session_attrs=read-write` } });
    tenant = await server.tenant();
  }, 300_000);
  afterAll(async () => {
    await server?.program.stop('SIGKILL');
    await Promise.all([cluster?.destroy(), redis?.stop()]);
  });

  test('under load the primary is killed: service returns, with every answered decision and no freeze', async () => {
    const primary = await cluster.synchronousPrimary();
    const traffic = await startTraffic([tenant], () => [server]);
    primary.signal('SIGKILL');
    // With a synchronous standby, nothing needs the marks.
    await redisCommand(redis.url, 'flushall');
    expect(await cluster.synchronousPrimary()).not.toBe(primary);

    await traffic.progress();
    expect(await traffic.check()).toEqual([]);
    expect(traffic.retries).toBeGreaterThan(0);
    expect(await tenant.auditor.events('log')).toEqual([]);
  });
});
