/** One story on plain streaming replication: each test goes on from the one before. */
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startApi } from '#api';
import { newId, storeFormat, systemActor } from '#platform';
import { Service } from '#service';
import { Settings } from '#settings';
import { draft, payloadOf } from '../../libs/platform/event-log/append.js';
import { chainFaults } from '../support/chain.js';
import { Endpoint, Installation } from '../support/installation.js';
import { listen } from '../support/ports.js';
import { eventually } from '../support/programs.js';
import { hasServerPrograms, Postgres, query, redisCommand, RedisServer } from '../support/servers.js';
import { requestFor, type Api, type Tenant } from '../support/tenant.js';

const ask = (agent: Api, command: string, headers?: Record<string, string>) =>
  agent.request('POST', '/v1/decisions', requestFor(command), headers);

/** The first answer that is not a 503. */
const firstAnswer = (agent: Api, command: string) =>
  eventually(() => ask(agent, command).then((answer) => answer.status !== 503 && answer), 90);

describe.skipIf(!hasServerPrograms)('failing over to an asynchronous standby', { timeout: 240_000 }, () => {
  const started: (() => unknown)[] = [];
  let first: Postgres, second: Postgres, redis: RedisServer, installation: Installation;
  /** Where the single address leads, as with HAProxy or a Service. */
  let behindAddress: Postgres;
  let address: string;
  let writer: Replica, listed: Replica, addressed: Replica;
  let tenants: Record<'published' | 'frozen' | 'revoked' | 'ungranted' | 'decided' | 'untouched', Tenant>;

  const hostOf = ({ url }: Postgres) => new URL(url).host;
  const urlAt = (hosts: string) => installation.env.GATEHOUSE_DATABASE_URL!.replace(hostOf(first), hosts);
  const lossesOf = async ({ auditor }: Tenant) => (await auditor.at(addressed).events('log')).map(({ data }) => data);

  type Replica = Awaited<ReturnType<typeof startReplica>>;
  async function startReplica(hosts: string) {
    const env = { ...installation.env, GATEHOUSE_DATABASE_URL: urlAt(hosts), GATEHOUSE_LOG_LEVEL: 'silent' };
    const service = await Service.open('gatehouse-api', new Settings(env));
    const api = await startApi(service);
    let stopped: Promise<void> | undefined;
    const stop = () => (stopped ??= api.stop().then(() => service.close()));
    started.push(stop);
    return Object.assign(new Endpoint(api.url), { stop });
  }

  async function setOn({ url }: Postgres, name: string, value: string) {
    await query(url, `alter system set ${name} = '${value}'`);
    await query(url, 'select pg_reload_conf()');
    await eventually(async () => (await query(url, `show ${name}`))[0][name] === value);
  }

  beforeAll(async () => {
    [first, redis] = await Promise.all([Postgres.create(), RedisServer.create()]);
    started.push(() => Promise.all([first.destroy(), redis.stop()]));
    installation = await Installation.production({}, { postgresUrl: first.url, redisUrl: redis.url });
    behindAddress = first;
    const forwarder = createServer({ noDelay: true }, (client) => {
      const server = connect({ host: '127.0.0.1', port: Number(new URL(behindAddress.url).port), noDelay: true });
      client.pipe(server).pipe(client);
      for (const socket of [client, server]) socket.on('error', () => [client, server].map((each) => each.destroy()));
    });
    address = `127.0.0.1:${await listen(forwarder)}`;
    started.push(() => forwarder.close());

    writer = await startReplica(hostOf(first));
    const names = ['published', 'frozen', 'revoked', 'ungranted', 'decided', 'untouched'];
    tenants = Object.fromEntries(await Promise.all(names.map(async (name) => [name, await writer.tenant(name)])));
    await tenants.published.admin.ok('POST', '/v1/fleets', { name: 'other' });
    await tenants.published.admin.ok('PUT', '/v1/fleets/other/freeze', { reason: 'A key has leaked.' });
    await tenants.ungranted.approver.answer(await tenants.ungranted.agent.decide('rm -r a'), 'always');
    await tenants.untouched.publish('approvals: { deny: ["make *"] }');

    second = await first.detachedStandby();
    started.unshift(() => second.destroy());
    listed = await startReplica(`${hostOf(second)},${hostOf(first)}`);
    addressed = await startReplica(address);
  });
  afterAll(async () => {
    first?.signal('SIGCONT');
    for (const stop of started.reverse()) await stop();
  });

  test('a standby is never used, and nor is an open connection to a server that has turned read-only', async () => {
    await expect(startReplica(hostOf(second))).rejects.toThrow('read-only');
    const evaluate = () => tenants.untouched.agent.at(listed).request('POST', '/v1/evaluations', requestFor('ls'));
    expect((await evaluate()).status).toBe(200);
    await setOn(first, 'default_transaction_read_only', 'on');
    await expect.poll(evaluate).toMatchObject({ status: 503, text: expect.stringContaining('read-only') });
    await setOn(first, 'default_transaction_read_only', 'off');
    await expect.poll(evaluate).toMatchObject({ status: 200 });
  });

  test('a server that withholds its system identifier still shows its timeline', async () => {
    const url = urlAt(hostOf(first));
    await query(url, 'revoke execute on function pg_control_system from public');
    const unprivileged = Object.assign(new URL(url), { search: 'options=-crole%3Dgatehouse_app' }).href;
    expect(await query(unprivileged, 'select origin, timeline from describe_server()')).toEqual([
      { origin: expect.stringMatching(/^\d+\/\d+$/), timeline: '00000001' },
    ]);
  });

  test('a commit that no standby has confirmed is not answered, also not to a retry', async () => {
    const { decided, published, frozen } = tenants;
    const headers = { 'idempotency-key': 'once' };
    const requests = [
      () => ask(decided.agent, 'ls', headers),
      () => published.admin.request('PUT', '/v1/policy', { source: 'approvals: { deny: ["ls"] }' }, headers),
      () => frozen.admin.request('PUT', '/v1/fleets/default/freeze', {}),
    ];
    const cancelWaits = () =>
      query(first.url, `select pg_cancel_backend(pid) from pg_stat_activity where wait_event = 'SyncRep'`);
    await setOn(first, 'synchronous_standby_names', 'absent');
    // A commit waits only once the checkpointer has read the setting too.
    const probe = () => query(first.url, 'create temporary table probe ()').then(() => false);
    await eventually(() =>
      Promise.race([probe(), eventually(async () => (await cancelWaits()).length).catch(() => 0)]),
    );

    for (const request of [...requests, ...requests]) {
      let answer: Awaited<ReturnType<typeof ask>> | undefined;
      void request().then((given) => (answer = given));
      await eventually(async () => (await cancelWaits()) && answer);
      expect(answer).toMatchObject({ status: 503, text: expect.stringContaining('No standby has confirmed') });
    }
    await setOn(first, 'synchronous_standby_names', '');
    for (const request of requests) expect((await request()).status).toBe(200);
    expect(await decided.auditor.events('decision')).toHaveLength(1);
  });

  test('replicas leave a hung primary, and allow nothing that its last changes forbade, although they never saw them', async () => {
    const { published, frozen, revoked, ungranted, decided, untouched } = tenants;
    // `published` and `frozen` were changed above, and only a retry was told so.
    await revoked.admin.ok('DELETE', `/v1/keys/${revoked.agent.id}`);
    await ungranted.admin.ok('DELETE', `/v1/grants/${(await ungranted.admin.ok('GET', '/v1/grants')).items[0].id}`);
    const lostSeq = (await revoked.auditor.events()).length;
    await writer.stop();
    // Fills the pools with idle connections.
    for (const replica of [listed, addressed])
      await Promise.all(Array.from({ length: 8 }, () => untouched.admin.at(replica).ok('GET', '/v1/fleets')));

    first.signal('SIGSTOP');
    await second.promote();
    // A replica of an older release could grow the log past the lost position.
    const events = [1, 2, 3].map(() => ({ id: newId(), type: 'test.filler', version: 1, data: {} }));
    const filler = payloadOf([draft({ actor: systemActor, events })]);
    const append = `select append_events($1, ${storeFormat}, null, $2, true, null)`;
    await query(urlAt(hostOf(second)), append, [revoked.id, filler]);
    behindAddress = second;

    const forbidden = [
      [published, 'ls'],
      [frozen, 'ls'],
      [revoked, 'ls'],
      [ungranted, 'rm -r a'],
    ] as const;
    const answers = await Promise.all(
      [listed, addressed].flatMap((replica) =>
        forbidden.map(([{ agent }, command]) => firstAnswer(agent.at(replica), command)),
      ),
    );
    for (const { body } of answers)
      expect(body).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('frozen') });
    for (const { agent } of [decided, untouched]) expect((await agent.at(listed).decide('ls')).verdict).toBe('allow');

    const restriction = (type: string) => [{ lost: 'restrictions', last_restriction: { type } }];
    expect(await Promise.all(Object.values(tenants).map(lossesOf))).toMatchObject([
      restriction('policy.published'),
      restriction('fleet.frozen'),
      [{ lost: 'restrictions', last_restriction: { type: 'key.revoked', seq: lostSeq } }],
      restriction('grant.revoked'),
      [{ lost: 'events', last_event: { type: 'decision.made' } }],
      [],
    ]);
    const freeze = {
      frozen_by: 'gatehouse',
      by_organisation: true,
      reason: expect.stringContaining('policy.published'),
    };
    expect((await published.admin.at(listed).ok('GET', '/v1/fleets')).items).toMatchObject([
      { freeze },
      { freeze: { ...freeze, reason: expect.stringMatching(/policy\.published.*A key has leaked/) } },
    ]);
    expect(chainFaults(await revoked.auditor.at(listed).events())).toEqual([]);

    const metric = async (replica: Replica, name: string) => {
      const lines = (await replica.operator.request('GET', '/metrics')).text.split('\n');
      return lines.filter((line) => line.startsWith(name)).reduce((sum, line) => sum + Number(line.split(' ')[1]), 0);
    };
    const counted = await Promise.all([listed, addressed].map((each) => metric(each, 'gatehouse_log_losses_total')));
    expect(counted[0] + counted[1]).toBe(5);
    for (const replica of [listed, addressed])
      await eventually(
        async () => Date.now() / 1000 - (await metric(replica, 'gatehouse_log_last_loss_seconds')) < 3600,
      );
  });

  test('a freeze that an admin has lifted stays lifted, also after a restart of Postgres without Redis', async () => {
    const { published } = tenants;
    await published.admin.at(listed).ok('DELETE', '/v1/fleets/default/freeze');
    await listed.stop();
    await Promise.all([second.stop(), redis.stop()]);
    await second.start();
    expect((await firstAnswer(published.agent.at(addressed), 'ls')).body.verdict).toBe('allow');
    expect(await lossesOf(published)).toHaveLength(1);
    await redis.start();
  });

  test('if Redis has lost the marks too, a replica that starts after the failover freezes every tenant', async () => {
    const { untouched } = tenants;
    const third = await second.detachedStandby();
    started.unshift(() => third.destroy());
    await untouched.admin.at(addressed).ok('PUT', '/v1/policy', { source: 'approvals: { deny: ["ls"] }' });
    await addressed.stop();
    await Promise.all([second.stop('immediate'), redisCommand(redis.url, 'flushall'), third.promote()]);

    addressed = await startReplica(hostOf(third));
    expect((await untouched.agent.at(addressed).decide('ls')).reason).toContain('frozen');
    expect(await lossesOf(untouched)).toMatchObject([{ lost: 'unknown' }]);

    await untouched.admin.at(addressed).ok('DELETE', '/v1/fleets/default/freeze');
    expect((await untouched.agent.at(await startReplica(hostOf(third))).decide('ls')).verdict).toBe('allow');
  });
});
