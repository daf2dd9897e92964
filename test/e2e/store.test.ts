import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { declaredEvents } from '#platform';
import '#service';
import { rewriteLog } from '../bench/seed.js';
import { chainFaults } from '../support/chain.js';
import { Installation } from '../support/installation.js';
import { describePostgres, hasProduction } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import { pgbouncer, query, startPooler } from '../support/servers.js';
import { requestFor } from '../support/tenant.js';

describePostgres('the database itself', (running) => {
  const sql = (text: string) => running.server.installation.sql(text);
  /** As the application does it. */
  const confined = (tenantId: string, statement: string) =>
    sql(
      `do $$ begin perform set_config('role', 'gatehouse_app', true), set_config('gatehouse.tenant', '${tenantId}', true); ${statement}; end $$`,
    );

  test('every table of a tenant’s data is under forced row-level security, and not the role’s own', async () => {
    const loose = await sql(`select relname from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace
      and not (relrowsecurity and relforcerowsecurity and relowner <> 'gatehouse_app'::regrole) order by 1`);
    expect(loose.map(({ relname }) => relname)).toEqual([
      'database_state',
      'kysely_migration',
      'kysely_migration_lock',
      'root_key',
    ]);
    await expect(confined('', 'perform from root_key')).rejects.toThrow('permission denied');
  });

  test('the application’s role can neither see nor write another tenant’s rows', async () => {
    const [one, other] = [await running.server.tenant(), await running.server.tenant()];
    await confined(one.id, `assert (select array_agg(distinct tenant_id) from events) = '{${one.id}}'`);
    await confined('', 'assert not exists (select from events)');
    await expect(confined(one.id, `insert into fleets values ('${other.id}', 'x', false, now())`)).rejects.toThrow(
      'row-level security',
    );
  });

  test.each([
    'delete from events',
    'truncate events',
    `update events set data = '{}'`,
    `update events set data = null, salt = null where type = 'key.issued'`,
    `update events set data = null, salt = null where type = 'decision.made'`,
  ])('even the owner cannot %s', async (statement) => {
    await (await running.server.tenant()).agent.decide('ls');
    await expect(sql(statement)).rejects.toThrow('append-only');
  });

  test('the database lets exactly the types be erased that are declared erasable', async () => {
    const { id } = await running.server.tenant();
    const append = (type: string) => `update heads set seq = seq + 1 where tenant_id = '${id}';
      insert into events select tenant_id, seq, gen_random_uuid(), at, 1, '${type}', null, '{}', '{}', '', '', '', ''
      from heads where tenant_id = '${id}';`;
    const erase = (type: string) => `do $$ begin ${append(type)} ${append('erasure.recorded')}
      update events set data = null, salt = null where tenant_id = '${id}' and type = '${type}';
      raise 'erased, and rolled back'; end $$`;
    expect(declaredEvents().map(({ type }) => type)).toContain('decision.made');
    for (const { type, erasable } of declaredEvents())
      await expect(sql(erase(type)), type).rejects.toThrow(erasable ? 'erased, and rolled back' : 'append-only');
  });

  test('an event that cannot be read fails its readers by name, and is still served as it is stored', async () => {
    const { id, agent, auditor } = await running.server.tenant();
    const decision = await agent.decide('ls');
    await rewriteLog(running.server.installation, id, (event) =>
      event.id === decision.id ? { ...event, version: 99 } : event,
    );
    expect((await auditor.request('GET', `/v1/decisions/${decision.id}`)).status).toBe(500);
    const message = `Event ${decision.seq} (decision.made, version 99) cannot be read`;
    await eventually(() => running.server.program.stderr.includes(message));
    const events = await auditor.events();
    expect(events.at(-1)).toMatchObject({ id: decision.id, version: 99 });
    expect(chainFaults(events)).toEqual([]);
  });

  test('an event that the database refuses fails alone', async () => {
    const { agent, auditor } = await running.server.tenant();
    await sql(`alter table events add constraint poisoned check (data::text not like '%poison%')`);
    const commands = Array.from({ length: 60 }, (_, n) => (n % 20 === 10 ? 'echo poison' : `echo ${n}`));
    const answers = await Promise.all(
      commands.map((command) => agent.request('POST', '/v1/decisions', requestFor(command))),
    );
    expect(answers.map(({ status }) => status === 200)).toEqual(commands.map((command) => command !== 'echo poison'));
    expect(chainFaults(await auditor.events())).toEqual([]);
  });

  test('tenants that share a commit keep their own chains, and one’s refused event fails no other', async () => {
    const tenants = await Promise.all(Array.from({ length: 12 }, () => running.server.tenant()));
    await sql(`alter table events add constraint tainted check (data::text not like '%tainted%')`);
    for (let round = 0; round < 20; round++) {
      const commandOf = (n: number) => (n === 5 && round % 2 ? 'echo tainted' : `${n % 3 ? 'echo' : 'rm -r'} t${n}`);
      const answers = await Promise.all(
        tenants.map(({ agent }, n) => agent.request('POST', '/v1/decisions', requestFor(commandOf(n)))),
      );
      expect(answers.map(({ status }) => status === 200)).toEqual(tenants.map((_, n) => n !== 5 || round % 2 === 0));
    }
    for (const [n, { auditor }] of tenants.entries()) {
      const names = (await auditor.events('decision')).map(({ data }) => data.request.action.command.split(' ').pop());
      expect(names).toEqual(Array(n === 5 ? 10 : 20).fill(`t${n}`));
      expect(chainFaults(await auditor.events())).toEqual([]);
    }
    const shared = await sql('select from events group by xmin::text having count(distinct tenant_id) > 1');
    expect(shared.length).toBeGreaterThan(0);
  });

  test('tenants whose logs are locked keep no other waiting', async () => {
    const [free, ...locked] = await Promise.all(Array.from({ length: 4 }, () => running.server.tenant()));
    const holder = new pg.Client(running.server.installation.env.GATEHOUSE_DATABASE_URL);
    await holder.connect();
    onTestFinished(() => holder.end());
    await holder.query('begin');
    await holder.query('select from heads where tenant_id = any ($1) for update', [locked.map(({ id }) => id)]);

    const waiting = Promise.all(locked.map(({ agent }) => agent.decide('ls')));
    const blocked = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
    await eventually(async () => (await sql(blocked)).length > 0);
    expect((await free.agent.decide('ls')).verdict).toBe('allow');
    await holder.query('commit');
    expect((await waiting).map(({ verdict }) => verdict)).toEqual(['allow', 'allow', 'allow']);
  });

  test('a rebuild makes every projection again, exactly', async () => {
    const { id, admin, agent, approver, key, publish } = await running.server.tenant();
    await publish('approvals:\n  ask: ["make *"]');
    await approver.answer(await agent.decide('make a', { session: 's' }), 'session');
    await approver.answer(await agent.decide('make b'), 'always');
    for (const command of ['make b', 'make c', 'ls']) await agent.decide(command);
    await admin.ok('DELETE', `/v1/keys/${(await key({ role: 'auditor' })).id}`);
    await agent.ok('POST', '/v1/pairings', {
      code: (await admin.ok('POST', '/v1/pairing-codes', {})).code,
      platform: 'slack',
      user_id: 'U1',
    });

    const tables = (
      await sql(
        `select tablename from pg_tables where schemaname = 'public' and tablename not in ('heads', 'last_requests') order by 1`,
      )
    ).map(({ tablename }) => tablename);
    const contents = () =>
      sql(
        tables.map((table) => `select '${table}' || t::text as row from ${table} t`).join(' union all ') +
          ' order by 1',
      );
    const before = await contents();
    await sql(
      `truncate tenants, fleets, grants, approvals, decisions, pairings, owed_jobs; update keys set role = 'admin'`,
    );
    const rebuild = (...more: string[]) => running.server.installation.run(['migrate', '--rebuild', '--json', ...more]);
    expect((await rebuild('--tenant', id)).json().rebuilt.tenants).toBe(1);
    expect(await sql('select tenant_id from tenants')).toEqual([{ tenant_id: id }]);
    expect(await rebuild('--tenant', 'acme')).toMatchObject({ code: 1, stderr: expect.stringContaining('no tenant') });
    expect(await rebuild()).toMatchObject({ code: 0 });
    expect(await contents()).toEqual(before);
    expect((await agent.decide('make b')).verdict).toBe('allow');
  });
});

describe('starting', () => {
  let installation: Installation;
  afterEach(() => installation?.destroy());

  test.skipIf(!hasProduction)('replicas that start at once migrate once, and share one chain', async () => {
    installation = await Installation.postgres();
    const replicas = await Promise.all([1, 2, 3].map(() => installation.serve()));
    const { agent, auditor } = await replicas[0].tenant();
    await Promise.all(replicas.flatMap((replica) => Array.from({ length: 50 }, () => agent.at(replica).decide('ls'))));
    expect(await auditor.events('decision')).toHaveLength(150);
    expect(chainFaults(await auditor.events())).toEqual([]);
  });

  test.skipIf(!hasProduction)('a plain owner will do, and the secret key can be rotated but not mistaken', async () => {
    installation = await Installation.postgres();
    const url = new URL(installation.env.GATEHOUSE_DATABASE_URL!);
    const owner = `owner_${randomBytes(4).toString('hex')}`;
    await installation.sql(
      `create role ${owner} login createrole password '${owner}'; alter database ${url.pathname.slice(1)} owner to ${owner}`,
    );
    const env = { GATEHOUSE_DATABASE_URL: Object.assign(url, { username: owner, password: owner }).href };
    const first = await installation.serve({ env });
    const { agent, approver } = await first.tenant();
    await approver.answer(await agent.decide('rm -r x'), 'always');

    const changed = { ...env, GATEHOUSE_SECRET_KEY: randomBytes(32).toString('hex') };
    expect(await installation.run(['migrate'], changed)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('another GATEHOUSE_SECRET_KEY'),
    });
    expect(
      await installation.run(['migrate'], {
        ...changed,
        GATEHOUSE_PREVIOUS_SECRET_KEY: installation.env.GATEHOUSE_SECRET_KEY,
      }),
    ).toMatchObject({ code: 0 });
    expect((await agent.at(await installation.serve({ env: changed })).decide('rm -r x')).verdict).toBe('allow');
    await installation.destroy();
    await query(process.env.GATEHOUSE_TEST_DATABASE_URL!, `drop role ${owner}`);
  });

  test.skipIf(!hasProduction || !pgbouncer)('it migrates and decides behind PgBouncer’s transaction pool', async () => {
    installation = await Installation.postgres();
    const pooler = await startPooler(installation.env.GATEHOUSE_DATABASE_URL!);
    onTestFinished(() => pooler.stop());
    const server = await installation.serve({ env: { GATEHOUSE_DATABASE_URL: pooler.url } });
    const tenants = await Promise.all([1, 2, 3].map(() => server.tenant()));
    await Promise.all(
      tenants.map(async ({ agent, approver, auditor }) => {
        await approver.answer(await agent.decide('rm -r x'), 'always');
        const answers = await Promise.all(
          Array.from({ length: 100 }, (_, n) => (n % 2 ? agent.decide('rm -r x') : agent.evaluate('rm -r x'))),
        );
        expect(new Set(answers.map(({ verdict }) => verdict))).toEqual(new Set(['allow']));
        expect(await auditor.events('decision')).toHaveLength(51);
        expect(chainFaults(await auditor.events())).toEqual([]);
      }),
    );
  });

  test('an embedded store shows its first keys once, saves them as the profile, and admits one process', async () => {
    installation = Installation.embedded();
    const env = { HOME: installation.env.GATEHOUSE_DATA_DIR };
    const first = await installation.serve({ env });
    expect(JSON.parse(first.program.stdout)).toMatchObject({
      admin_key: expect.any(String),
      agent_key: expect.any(String),
    });
    expect((await installation.run(['keys', '--json'], env)).json().items).toMatchObject([
      { role: 'admin' },
      { role: 'agent' },
    ]);
    expect(await installation.run(['serve'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('in use by another Gatehouse process'),
    });
    expect((await first.restart('SIGKILL')).program.stdout).not.toContain('gth_');
  });
});
