import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { Installation, type Server } from '../support/installation.js';
import { hasProduction } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import { hasServerPrograms, redisCommand, RedisServer } from '../support/servers.js';
import { requestFor, type Api } from '../support/tenant.js';

const rounds = 8;

/** Odd revisions deny the command that the load sends, and even ones allow it. */
const policyAt = (revision: number) => `# ${revision}\napprovals: { deny: ["${revision % 2 ? 'helm' : 'other'} *"] }`;

describe.skipIf(!hasProduction || !hasServerPrograms)('no stale verdict, with two API processes', () => {
  let redis: RedisServer;
  let installation: Installation;
  let replicas: Server[];

  beforeAll(async () => {
    redis = await RedisServer.create();
    installation = await Installation.production({}, { redisUrl: redis.url });
    replicas = [await installation.serve({ worker: false }), await installation.serve({ worker: false })];
  });
  afterEach(async () => {
    if (!redis.program.running) await redis.start();
    for (const { operator } of replicas)
      await eventually(async () => (await operator.ok('GET', '/readyz')).redis === 'up');
  });
  afterAll(async () => {
    await installation?.destroy();
    await redis?.stop();
  });

  const cachedPolicies = (tenantId = ''): Promise<string[]> => redisCommand(redis.url, 'keys', `*:policy:${tenantId}*`);

  /** Decisions and dry runs on both replicas. */
  const everyWay = <T>(ask: (replica: Server, route: string) => Promise<T>) =>
    Promise.all(
      replicas.flatMap((replica) => ['/v1/decisions', '/v1/evaluations'].map((route) => ask(replica, route))),
    );

  /** Publishes, revokes and freezes under load. Each request is held to what had returned before it was sent. */
  async function changeUnderLoad(disturb: (round: number) => Promise<unknown>) {
    const { admin, agent, key } = await replicas[0].tenant();
    await admin.ok('POST', '/v1/fleets', { name: 'cold' });
    const coldAgent = await key({ role: 'agent', fleet: 'cold' });
    const returned = { revision: 0, revoked: new Set<Api>(), frozenSince: undefined as object | undefined };
    let doomed = await key({ role: 'agent' });
    const stale: string[] = [];
    const held = { publications: 0, revocations: 0, freezes: 0 };

    async function probe(replica: Server, route: string) {
      const ask = (as: Api, command: string) => as.at(replica).request('POST', route, requestFor(command));
      const { revision, frozenSince } = returned;
      const keyUsed = doomed;
      const wasRevoked = returned.revoked.has(keyUsed);
      const [judged, withOldKey, cold] = await Promise.all([
        ask(agent, 'helm list'),
        ask(keyUsed, 'ls'),
        ask(coldAgent, 'ls'),
      ]);

      const { policy_revision: seen, verdict } = judged.body;
      held.publications++;
      if (!(seen >= revision) || verdict !== (seen % 2 ? 'deny' : 'allow'))
        stale.push(`${route} after ${revision}: ${judged.text}`);
      if (wasRevoked) held.revocations++;
      if (wasRevoked && withOldKey.status !== 401) stale.push(`${route} with a revoked key: ${withOldKey.text}`);
      // A thaw that began while the request was in flight may rightly show in it.
      if (!frozenSince || frozenSince !== returned.frozenSince) return;
      held.freezes++;
      if (cold.body.verdict !== 'deny') stale.push(`${route} in a frozen fleet: ${cold.text}`);
    }

    const loading = { on: true };
    const load = everyWay(async (replica, route) => {
      while (loading.on) await probe(replica, route);
    });
    try {
      for (let round = 1; round <= rounds; round++) {
        const here = admin.at(replicas[round % 2]);
        await disturb(round);
        returned.revision = (await here.ok('PUT', '/v1/policy', { source: policyAt(round) })).revision;
        await everyWay(probe);
        await here.ok('DELETE', `/v1/keys/${doomed.id}`);
        returned.revoked.add(doomed);
        await everyWay(probe);
        doomed = await key({ role: 'agent' });
        await here.ok('PUT', '/v1/fleets/cold/freeze', {});
        returned.frozenSince = {};
        await everyWay(probe);
        returned.frozenSince = undefined;
        await here.ok('DELETE', '/v1/fleets/cold/freeze');
      }
    } finally {
      loading.on = false;
      await load;
    }
    expect(stale).toEqual([]);
    expect(Math.min(...Object.values(held))).toBeGreaterThanOrEqual(rounds * 4);
  }

  it('while Redis is up', () => changeUnderLoad(async () => {}));

  it('while Redis stops', () => changeUnderLoad(async (round) => round === 3 && redis.stop()));

  it('while Redis is flushed', () => changeUnderLoad(() => redisCommand(redis.url, 'flushall')));

  it('while its entries are corrupted', () =>
    changeUnderLoad(async () => {
      for (const name of await cachedPolicies()) await redisCommand(redis.url, 'setrange', name, 70, 'garbage');
    }));

  it.each<[string, (entry: string, older: string) => string]>([
    ['garbage', () => '{"not": "a policy"'],
    ['a part of itself', (entry) => entry.slice(0, -10)],
    ['a looser rule', (entry) => entry.replaceAll('helm *', 'nope *')],
    ['the entry of the revision before', (_, older) => older],
  ])('when the very entry that a replica is about to load holds %s', async (_, corrupt) => {
    const [publisher, other] = replicas as [Server, Server];
    const { id, agent, publish } = await publisher.tenant();
    await publish(policyAt(2));
    expect((await agent.at(other).decide('helm list')).verdict).toBe('allow');
    const olderName = await eventually(async () => (await cachedPolicies(id))[0]);
    await publish(policyAt(1));
    const name = await eventually(async () => (await cachedPolicies(id)).find((each) => each !== olderName));

    const [entry, older] = await redisCommand(redis.url, 'mget', name, olderName);
    await redisCommand(redis.url, 'set', name, corrupt(entry, older));
    expect(await agent.at(other).decide('helm list')).toMatchObject({ verdict: 'deny', policy_revision: 2 });
    await eventually(async () => (await redisCommand(redis.url, 'get', name)) === entry);
  });
});
