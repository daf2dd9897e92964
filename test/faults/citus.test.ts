/** One installation's way onto Citus and across its workers, on a cluster of the test's own. Each step builds on the last. */
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { exported, verified } from '../support/audit.js';
import { hasCitusPrograms } from '../support/citus.js';
import type { Installation, Server } from '../support/installation.js';
import { useMockServer } from '../support/mocks/mock-server.js';
import { eventually } from '../support/programs.js';
import { mockServiceSettings, mockServices } from '../support/releases/mock-services.js';
import { releases } from '../support/releases/releases.js';
import { expectRecordedAnswers, loadStore, rowsOf } from '../support/releases/stores.js';
import { Postgres, query, redisCommand } from '../support/servers.js';
import { Api, type Tenant } from '../support/tenant.js';
import { startTraffic } from './traffic.js';

const mock = useMockServer(mockServices);
const [release] = releases;

async function startNode() {
  const node = await Postgres.create();
  for (const setting of ['shared_preload_libraries = citus', 'wal_level = logical'])
    await query(node.url, `alter system set ${setting}`);
  await node.stop();
  await node.start();
  for (const setting of [
    'citus.shard_count = 6',
    "citus.node_conninfo = 'sslmode=disable'",
    "citus.node_connection_timeout = '3s'",
  ])
    await query(node.url, `alter system set ${setting}`);
  await query(node.url, 'select pg_reload_conf()');
  return node;
}

describe.skipIf(!hasCitusPrograms)('Citus', { timeout: 400_000 }, () => {
  let coordinator: Postgres;
  let workers: Postgres[];
  let installation: Installation;
  let replicas: Server[] = [];
  const tenants: Tenant[] = [];

  const portOf = ({ url }: Postgres) => Number(new URL(url).port);
  const inDatabase = ({ url }: Postgres, username = 'postgres') =>
    Object.assign(new URL(url), { username, pathname: new URL(installation.env.GATEHOUSE_DATABASE_URL!).pathname })
      .href;
  /** Gatehouse itself never has a superuser. */
  const asOwner = () => ({ GATEHOUSE_DATABASE_URL: inDatabase(coordinator, 'gatehouse') });
  const serve = (worker = true) => installation.serve({ env: asOwner(), worker });

  async function addWorker(worker: Postgres) {
    await query(worker.url, `create database ${new URL(inDatabase(worker)).pathname.slice(1)}`);
    await query(inDatabase(worker), 'create extension citus');
    await installation.sql("select citus_add_node('127.0.0.1', $1)", [portOf(worker)]);
  }

  async function workerOf({ id }: Tenant) {
    const [{ nodeport }] = await installation.sql(
      "select nodeport from pg_dist_shard_placement where shardid = get_shard_id_for_distribution_column('heads', $1::uuid)",
      [id],
    );
    return workers.find((worker) => portOf(worker) === nodeport)!;
  }

  /** Makes tenants until this worker has so many. */
  async function tenantsOn(worker: Postgres, count = 1) {
    const found: Tenant[] = [];
    for (let at = 0; found.length < count; at++) {
      tenants[at] ??= await replicas[0].tenant();
      if ((await workerOf(tenants[at])) === worker) found.push(tenants[at]);
    }
    return found;
  }

  const oneOnEach = async () => [...(await tenantsOn(workers[0])), ...(await tenantsOn(workers[1]))];

  beforeAll(async () => {
    [coordinator, ...workers] = await Promise.all([0, 1, 2, 3].map(startNode));
    const env = { ...mockServiceSettings(mock), GATEHOUSE_SCHEDULE_INTERVAL: '86400' };
    installation = await loadStore.production(release, env, coordinator.url);
    await installation.sql(`do $$ declare object record; begin
      create role gatehouse login in role gatehouse_app;
      execute format('alter database %I owner to gatehouse', current_database());
      for object in select 'table' as kind, oid::regclass::text as name from pg_class
          where relnamespace = 'public'::regnamespace and relkind in ('r', 'v')
        union all select 'function', oid::regprocedure::text from pg_proc where pronamespace = 'public'::regnamespace
      loop execute format('alter %s %s owner to gatehouse', object.kind, object.name); end loop;
    end $$`);
  }, 400_000);

  afterAll(async () => {
    await installation?.destroy();
    await Promise.all([coordinator, ...workers].map((node) => node.destroy()));
  });

  test('--distribute says what it lacks, and then keeps every row and answer of a released store', async () => {
    const distribute = () => installation.run(['migrate', '--distribute'], asOwner());
    expect((await distribute()).stderr).toContain('does not have the Citus extension');
    const before = await rowsOf(installation);

    await installation.sql('create extension citus');
    await installation.sql("select citus_set_coordinator_host('127.0.0.1', $1)", [portOf(coordinator)]);
    for (const worker of workers.slice(0, 2)) await addWorker(worker);
    const running = await serve(false);
    expect((await distribute()).stderr).toContain('Other Gatehouse processes are connected');
    await running.program.stop();
    expect((await distribute()).stderr).toContain('ALTER ROLE gatehouse_app LOGIN');
    await installation.sql('alter role gatehouse_app login');

    const { stdout, stderr } = await distribute();
    expect(stdout, stderr).toMatch(/Distributed \d+ tables by tenant. Each has 6 shards, on 2 node/);
    const ofTenants = (rows: string[]) => rows.filter((row) => row.includes('"tenant_id"'));
    expect(ofTenants(await rowsOf(installation))).toEqual(ofTenants(before));
    expect((await distribute()).stdout).toContain('already distributed');

    replicas = [await serve(false)];
    await expectRecordedAnswers(release, replicas[0].url);
    replicas.push(await serve());
  });

  test('the workers confine a tenant to its own rows, and keep the log append-only', async () => {
    const [own, other] = await oneOnEach();
    async function asTenant(text: string, role = 'gatehouse_app') {
      const client = new pg.Client(inDatabase(coordinator, 'gatehouse'));
      await client.connect();
      await client.query(`begin; set local role ${role}`);
      await client.query(`set local citus.propagate_set_commands = local; set local gatehouse.tenant = '${own.id}'`);
      return (await client.query(text).finally(() => client.end())).rows;
    }

    expect(await asTenant('select distinct tenant_id from events')).toEqual([{ tenant_id: own.id }]);
    expect(await asTenant(`select from keys where tenant_id = '${other.id}'`)).toEqual([]);
    await expect(asTenant(`insert into retention values ('${other.id}', 1)`)).rejects.toThrow('row-level security');
    for (const change of ['delete from events', "update events set type = 'x'"])
      await expect(asTenant(`${change} where tenant_id = '${own.id}'`, 'gatehouse')).rejects.toThrow('append-only');
    await expect(asTenant('truncate events', 'gatehouse')).rejects.toThrow('append-only');
  });

  test('shards move to a third worker under load, and nothing is lost or stale', async () => {
    const busy = await oneOnEach();
    const traffic = await startTraffic(busy, () => replicas);
    await addWorker(workers[2]);
    for (const [tenant, mode] of [
      [busy[0], 'force_logical'],
      [busy[1], 'block_writes'],
    ] as const) {
      await installation.sql(
        `select citus_move_shard_placement(get_shard_id_for_distribution_column('heads', $1::uuid),
          '127.0.0.1', $2, '127.0.0.1', $3, $4)`,
        [tenant.id, portOf(await workerOf(tenant)), portOf(workers[2]), mode],
      );
      expect(await workerOf(tenant)).toBe(workers[2]);
      await traffic.progress();
    }
    await installation.sql('select rebalance_table_shards()');
    expect(await installation.run(['migrate', '--distribute'], asOwner())).toMatchObject({ code: 0 });
    await traffic.progress();
    expect(await traffic.check()).toEqual([]);

    const rebuild = await installation.run(['migrate', '--rebuild', '--tenant', busy[0].id], asOwner());
    expect(rebuild.code, rebuild.stderr).toBe(0);
    for (const { auditor } of busy) {
      const { text } = await exported(auditor, { format: 'jsonl' });
      expect(await verified(auditor, text)).toMatchObject({ valid: true });
    }
  });

  test.each([
    [
      'hangs',
      async (worker: Postgres) => worker.signal('SIGSTOP'),
      async (worker: Postgres) => worker.signal('SIGCONT'),
    ],
    ['dies', (worker: Postgres) => worker.stop('immediate'), (worker: Postgres) => worker.start()],
  ])('a worker that %s stops only its own tenants', async (how, fail, recover) => {
    const [victims, [bystander]] = [await tenantsOn(workers[0], 5), await tenantsOn(workers[1])];
    await bystander.publish('approvals:\n  timeout: 2');
    for (const { agent } of [...victims, bystander]) await agent.decide('ls');
    await fail(workers[0]);

    // Together they want more connections than a replica has.
    const statuses: number[] = [];
    const ask = async ({ agent }: Tenant) => statuses.push((await agent.request('GET', '/v1/me')).status);
    const refused = Promise.all(victims.flatMap((victim) => Array.from({ length: 6 }, () => ask(victim))));
    for (let turn = 0; turn < 5; turn++) expect(await bystander.agent.decide('ls')).toMatchObject({ verdict: 'allow' });
    if (how === 'hangs') expect(statuses).toEqual([]);
    expect((await new Api(replicas[0].url).request('GET', '/readyz')).status).toBe(200);
    // Nobody asks after it, so only a sweep of the outbox can expire it.
    const { approval } = await bystander.agent.decide('rm -r out');
    await eventually(
      async () =>
        (await bystander.auditor.events('approval.settled')).some(({ data }) => data.approval_id === approval.id),
      100,
    );
    await refused;
    expect(new Set(statuses)).toEqual(new Set([503]));

    await recover(workers[0]);
    await eventually(() => victims[0].agent.decide('ls'), 60);
  });

  test("the check for lost events waits for a worker that is down, and keeps its tenants' marks", async () => {
    const [victim] = await tenantsOn(workers[0]);
    await victim.admin.ok('DELETE', `/v1/keys/${victim.approver.id}`);
    // As if the worker had lost a later revocation.
    const redis = installation.env.GATEHOUSE_REDIS_URL!;
    const [{ id }] = await installation.sql('select id from database_state');
    const [key] = await redisCommand(redis, 'keys', `*:marks:${id}`);
    const fields: string[] = await redisCommand(redis, 'hkeys', key);
    const field = fields.find((each) => each.startsWith(`${victim.id} restriction`))!;
    const mark = JSON.parse(await redisCommand(redis, 'hget', key, field));
    await redisCommand(
      redis,
      'hset',
      key,
      field,
      JSON.stringify({ ...mark, seq: mark.seq + 1, id: crypto.randomUUID() }),
    );

    await Promise.all([workers[0].stop('immediate'), coordinator.stop()]);
    await coordinator.start();
    await eventually(() => replicas[0].program.stderr.includes('not used until it can be checked'));
    await workers[0].start();
    expect((await eventually(() => victim.agent.decide('ls'), 60)).reason).toContain('frozen');
  });
});
