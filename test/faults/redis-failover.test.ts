/** Redis Sentinel and Redis Cluster, on real servers that fail over. */
import { randomUUID } from 'node:crypto';
import tls from 'node:tls';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { PubSub, SharedCache, Store } from '#platform';
import { RedisConnections } from '../../libs/platform/redis/connections.js';
import { RedisUrl } from '../../libs/platform/settings/redis-url.js';
import { authority, openssl } from '../support/certificates.js';
import { loopback, useMockServer } from '../support/mocks/mock-server.js';
import { eventually } from '../support/programs.js';
import { passwords, startCluster, startSentinel } from '../support/redis-groups.js';
import { hasServerPrograms } from '../support/servers.js';
import { useService, type TestService } from '../support/service.js';

const webhook = useMockServer();

/** Another process's connections, for one test. */
async function connect(url: string, prefix = 'gatehouse:test') {
  const warnings: string[] = [];
  const warn = ({ err, ...fields }) => warnings.push(err?.message ?? JSON.stringify(fields));
  const redis = new RedisConnections(RedisUrl.parse(url), prefix, { warn, info() {}, debug() {} } as never);
  onTestFinished(() => redis.close());
  await redis.open();
  return { redis, warnings };
}

const redisIs = (service: TestService, state: string) =>
  eventually(async () => (await service.operator.ok('GET', '/readyz')).redis === state);

/** Returns a check of everything that the service uses Redis for. */
async function everyUse(service: TestService, url: string) {
  const { id, admin, agent } = await service.tenant();
  await admin.ok('POST', '/v1/channels', { kind: 'webhook', name: 'hook', url: webhook.url });
  const { redis: other } = await connect(url, service.get(Store).redis!.prefix);
  const heard = new Set<string>();
  service.get(PubSub).subscribe('test', (message) => heard.add(message));
  const cache = service.get(SharedCache);

  return async () => {
    const { approval } = await agent.decide('rm -r build');
    await eventually(() => webhook.received.some(({ text }) => text.includes(approval.id)));
    const fresh = randomUUID();
    await eventually(() => {
      new PubSub(other).publish('test', fresh);
      return heard.has(fresh);
    });
    await eventually(async () => {
      cache.put('test', id, fresh, 'kept');
      return (await cache.get('test', id, fresh)) === 'kept';
    });
    await redisIs(service, 'up');
  };
}

describe.skipIf(!hasServerPrograms)('Redis Sentinel', () => {
  let group: Awaited<ReturnType<typeof startSentinel>>;
  beforeAll(async () => void (group = await startSentinel({ replicas: 2 })));
  afterAll(() => group?.stop());
  const service = useService({ env: () => ({ ...loopback, GATEHOUSE_REDIS_URL: group.url }) });

  test('jobs, wake-ups and the cache follow a master that is killed, and then one that hangs', async () => {
    const works = await everyUse(service, group.url);
    await works();
    const first = await group.master();
    expect(await first.call('info', 'keyspace')).toMatch(/^# Keyspace\s+db2:\S+\s*$/);

    await first.stop();
    await works();

    const second = await group.master();
    await eventually(() => second.says('replication', 'state=online'));
    second.hang();
    await works();
    expect([first, second]).not.toContain(await group.master());
  });
});

describe.skipIf(!hasServerPrograms)('Redis Cluster', () => {
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  beforeAll(async () => void (cluster = await startCluster({ masters: 3, replicated: true })));
  afterAll(() => cluster?.stop());
  const service = useService({ env: () => ({ ...loopback, GATEHOUSE_REDIS_URL: cluster.url }) });

  test("a deleted tenant's cached policies are removed from every master", async () => {
    const { id, publish } = await service.tenant();
    for (let revision = 1; revision <= 6; revision++) await publish(`approvals: { timeout: ${revision}0 }`);
    const cached = async () =>
      (await Promise.all(cluster.nodes.slice(0, 3).map((node) => node.call('keys', `*:${id}:*`)))).flat();
    await eventually(async () => (await cached()).length === 6);
    await service.operator.client.tenants.delete(id);
    await service.runJobs();
    expect(await cached()).toEqual([]);
  });

  test("jobs, wake-ups and the cache go on when their queue's master is killed, and when its successor hangs", async () => {
    const works = await everyUse(service, cluster.url);
    await works();
    const masters = cluster.nodes.slice(0, 3);
    for (const master of masters) expect(await master.call('keys', '*:meta')).not.toEqual([]);
    const first = await cluster.masterOf('{notify}', masters[0]);
    const witness = masters.find((master) => master !== first)!;
    expect(await first.call('keys', '*:notify:id')).toHaveLength(1);

    await first.stop();
    await works();
    const second = await cluster.masterOf('{notify}', witness);
    expect(second).not.toBe(first);

    await first.start();
    await eventually(() => first.says('replication', 'master_link_status:up'));
    second.hang();
    await works();
    expect(await cluster.masterOf('{notify}', witness)).toBe(first);
  });
});

describe.skipIf(!hasServerPrograms || !openssl)('connecting', () => {
  let sentinel: Awaited<ReturnType<typeof startSentinel>>;
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  beforeAll(async () => {
    [sentinel, cluster] = await Promise.all([startSentinel({ tls: true }), startCluster({ tls: true })]);
  });
  afterAll(() => Promise.all([sentinel?.stop(), cluster?.stop()]));

  /** As NODE_EXTRA_CA_CERTS does, which Node reads only when it starts. */
  function trustAuthority() {
    const { createSecureContext } = tls;
    const spy = vi.spyOn(tls, 'createSecureContext');
    spy.mockImplementation((options) => createSecureContext({ ...options, ca: authority().pem }));
    onTestFinished(() => spy.mockRestore());
  }

  test('an unknown certificate and a wrong password are named in a warning', async () => {
    const warningFor = async (url: string) => {
      const { redis, warnings } = await connect(url);
      await eventually(() => warnings.length === 2);
      expect(redis.isUp).toBe(false);
      redis.close();
      expect(warnings.join()).not.toContain('test-only');
      return warnings.join();
    };
    for (const { url } of [sentinel, cluster]) expect(await warningFor(url)).toContain('certificate');
    trustAuthority();
    for (const url of [
      sentinel.url.replace(passwords.sentinel, 'test-only-wrong'),
      sentinel.url.replace(passwords.app, 'test-only-wrong'),
      cluster.url.replace(passwords.app, 'test-only-wrong'),
    ])
      expect(await warningFor(url)).toContain('WRONGPASS');
  });

  test('a server of another kind, or an unknown master, is refused with the remedy', async () => {
    trustAuthority();
    const [master, node, watcher] = [sentinel.nodes[0].address, cluster.nodes[0].address, sentinel.sentinel.address];
    const refusals = {
      [`rediss://:${passwords.default}@${node}`]: `${node} is a node of a Redis Cluster, so no job would run. Write the URL as redis+cluster://HOST:PORT,HOST:PORT.`,
      [`rediss://:${passwords.sentinel}@${watcher}`]: `${watcher} is a Sentinel, so no job would run. Write the URL as redis+sentinel://HOST:PORT,HOST:PORT/NAME.`,
      [`rediss+cluster://:${passwords.default}@${master}`]: `${master} is a standalone Redis, so no job would run. Write the URL as redis://HOST:PORT.`,
      [sentinel.url.replace('/main', '/mian')]:
        `the Sentinel at ${watcher} knows no master named "mian". It knows: main.`,
    };
    for (const [url, message] of Object.entries(refusals))
      await expect(connect(url)).rejects.toHaveProperty('message', `GATEHOUSE_REDIS_URL: ${message}`);
  });

  test('a process starts while every server is down, and connects over TLS once they are up', async () => {
    trustAuthority();
    await Promise.all([sentinel.stop(), cluster.stop()]);
    const both = await Promise.all([connect(sentinel.url), connect(cluster.url)]);
    expect(both.map(({ redis }) => redis.isUp)).toEqual([false, false]);
    await Promise.all([...sentinel.nodes, ...cluster.nodes].map((node) => node.start()));
    for (const { redis, warnings } of both) {
      await eventually(async () => redis.isUp && (await redis.client.set('gatehouse:test:key', '1')));
      expect(warnings).not.toEqual([]);
    }
  });

  test('a master that was demoted is let go of, so that its name can lead to the new one', async () => {
    trustAuthority();
    const [master] = sentinel.nodes;
    const { redis, warnings } = await connect(`rediss://:${passwords.default}@${master.address}`);
    const before = await eventually(() => redis.client.client('ID'));
    await master.call('replicaof', '127.0.0.1', cluster.nodes[0].port);
    await eventually(() => !redis.isUp && warnings.some((warning) => warning.includes('READONLY')));
    await eventually(async () => (await redis.client.client('ID')) !== before);
  });
});
