import pg from 'pg';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { Installation, type Server } from '../support/installation.js';
import { hasProduction } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import { requestFor, type Api } from '../support/tenant.js';
import { startDatabaseProxy } from './database-proxy.js';

const ask = (agent: Api, command: string) => agent.request('POST', '/v1/decisions', requestFor(command));

describe.skipIf(!hasProduction)('a database that does not answer', () => {
  let proxy: Awaited<ReturnType<typeof startDatabaseProxy>>;
  let installation: Installation;
  let server: Server;

  beforeAll(async () => {
    proxy = await startDatabaseProxy(process.env.GATEHOUSE_TEST_DATABASE_URL!);
    installation = await Installation.postgres({}, { postgresUrl: proxy.url });
    server = await installation.serve({ worker: false });
  });
  afterAll(async () => {
    await installation?.destroy();
    proxy?.close();
  });

  // These three each wait out a deadline, so they do it together.
  test.concurrent('an append that arrives after its 503 is not committed', async ({ expect }) => {
    const { agent, auditor } = await server.tenant();
    // Too large to share a query with the other tests' tenants.
    const held = proxy.hold('rm -r held-up');
    expect((await ask(agent, `rm -r held-up # ${'x '.repeat(4000)}`)).status).toBe(503);
    await (
      await held
    )();
    expect([await auditor.events('decision'), await auditor.events('approval')]).toEqual([[], []]);
  });

  test.concurrent('a silent connection fails its own request, and is not used again', async ({ expect }) => {
    const { agent, approver } = await server.tenant();
    const asked = await agent.decide('rm -r x');
    void proxy.hold(asked.approval.id);
    const read = await agent.request('GET', `/v1/approvals/${asked.approval.id}`);
    expect(read).toMatchObject({ status: 503, text: expect.stringContaining('did not answer in time') });
    expect((await approver.answer(asked, 'once')).body.status).toBe('approved');
  });

  test.concurrent(
    'work that waits for locked logs takes no other tenant’s turn, and ends with its 503',
    async ({ expect }) => {
      const [free, ...locked] = await Promise.all(Array.from({ length: 6 }, () => server.tenant()));
      const holder = new pg.Client(installation.env.GATEHOUSE_DATABASE_URL);
      await holder.connect();
      await holder.query('begin');
      await holder.query('select from heads where tenant_id = any ($1) for update', [locked.map(({ id }) => id)]);

      let ended = 0;
      const waiting = locked.flatMap(({ admin, agent }) =>
        Array.from({ length: 20 }, (_, n) =>
          (n % 2 ? ask(agent, 'rm -r x') : admin.request('POST', '/v1/fleets', { name: `f${n}` })).finally(
            () => ended++,
          ),
        ),
      );
      const blocked = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
      await eventually(async () => (await installation.sql(blocked)).length > 0);
      expect((await free.approver.answer(await free.agent.decide('rm -r x'), 'once')).status).toBe(200);
      expect(ended).toBe(0);

      expect(new Set((await Promise.all(waiting)).map(({ status }) => status))).toEqual(new Set([503]));
      await holder.query('commit').finally(() => holder.end());
      for (const { agent, auditor } of locked) {
        await agent.decide('ls');
        expect(await auditor.events('decision')).toHaveLength(1);
      }
    },
  );

  test('a read-only database is not ready, says so, and is left when it takes writes again', async ({ expect }) => {
    const { admin, agent } = await server.tenant();
    const name = new URL(installation.env.GATEHOUSE_DATABASE_URL!).pathname.slice(1);
    await installation.sql(`alter database ${name} set default_transaction_read_only = on`);
    await installation.sql(`select pg_terminate_backend(pid, 5000) from pg_stat_activity
      where datname = current_database() and pid <> pg_backend_pid()`);
    const requests = [
      () => agent.request('GET', '/readyz'),
      () => ask(agent, 'ls'),
      () => admin.request('PUT', '/v1/fleets/default/freeze', {}),
    ];
    for (const request of requests)
      await expect.poll(request).toMatchObject({ status: 503, text: expect.stringContaining('read-only') });

    await installation.sql(`begin read write; alter database ${name} reset default_transaction_read_only; commit`);
    await eventually(async () => (await ask(agent, 'ls')).status === 200);
  });

  test('a process stops although a connection has fallen silent', async ({ expect }) => {
    const { agent } = await server.tenant();
    await agent.decide('ls');
    // Postgres' goodbye message.
    void proxy.hold('X\0\0\0\x04');
    expect(await server.program.stop()).toBe(0);
  });
});
