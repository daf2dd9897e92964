/** The operator deletes a tenant, with everything that it stored. */
import { expect, test, vi } from 'vitest';
import { Database, Jobs, Store } from '#platform';
import { holdTenant, LastRequests } from '#tenancy';
import { exported, verified } from '../../support/audit.js';
import { gatehouse } from '../../support/cli.js';
import { loopback, useMockServer } from '../../support/mocks/mock-server.js';
import { useWorkloadIssuer } from '../../support/mocks/workload-issuer.js';
import { eventually } from '../../support/programs.js';
import { useProvider } from '../../support/provider.js';
import { describeEachStore, type TestService } from '../../support/service.js';
import { withSignIn } from '../../support/single-sign-on.js';
import { answerEach, mined } from '../../support/suggestions.js';
import { Api, requestFor, type Tenant } from '../../support/tenant.js';
import { ask } from './support.js';

const [endpoint, failing] = [useMockServer(), useMockServer(() => ({ status: 500 }))];
const [issuer, provider] = [useWorkloadIssuer(), useProvider()];

async function useEveryFeature(service: TestService, tenant: Tenant) {
  const { id, admin, agent, approver, auditor, publish, person } = await withSignIn(tenant, provider, {
    workloads: [issuer.rule()],
  });
  const stranger = new Api(service.url);
  await stranger.ok('POST', `/v1/tenants/${id}/tokens`, { subject_token: await issuer.token() });
  const { user_code } = await stranger.ok('POST', `/v1/tenants/${id}/device-codes`);
  await (await person('ann', ['sre'])).ok('POST', '/v1/me/devices', { user_code });
  await publish('security: { website_blocklist: { shared_files: [ads.txt] } }', {
    files: { 'ads.txt': 'ads.example' },
  });
  await answerEach(
    tenant,
    ['nginx', 'redis'].flatMap((unit) => Array.from({ length: 3 }, () => `systemctl restart ${unit}`)),
  );
  await admin.ok('POST', '/v1/suggestions/dismiss', { ids: [(await mined(admin))[0].id] });
  await approver.answer(await agent.decide('rm -r granted'), 'always');
  const { code } = await admin.ok('POST', '/v1/pairing-codes', {});
  await agent.ok('POST', '/v1/pairings', { code, platform: 'slack', user_id: 'U1' });
  await agent.report(await agent.decide('mkdir /tmp/work', { session: 's' }), 'ran');
  await agent.ok('POST', '/v1/outcomes', { call_id: 'unasked', status: 'ran' });
  await admin.ok('PUT', '/v1/retention', { days: 30 });
  await admin.ok('POST', '/v1/sinks', { kind: 'webhook', name: 'siem', url: endpoint.url });
  await admin.ok('POST', '/v1/channels', { kind: 'webhook', name: 'ops', url: endpoint.url });
  // Its job is left waiting for a retry.
  await admin.ok('POST', '/v1/channels', { kind: 'webhook', name: 'down', url: failing.url });
  await agent.request('POST', '/v1/decisions', requestFor('rm -r pending'), { 'idempotency-key': 'one' });
  await auditor.ok('POST', '/v1/chain/checks');
  await exported(auditor, { format: 'jsonl' });
  await admin.ok('GET', '/v1/agents');
  await service.runJobs();
}

describeEachStore(
  'deleting a tenant',
  (service) => {
    const tenants = () => service.operator.client.tenants;

    /** For every table of the database, how many of its rows hold the id, in any column. */
    async function rowsWith(id: string): Promise<Record<string, number>> {
      const tables = await service.sql(`select tablename from pg_tables where schemaname = 'public' order by 1`);
      const counts = {};
      for (const { tablename } of tables)
        counts[tablename] = (
          await service.sql(`select 1 from ${tablename} as t where t::text like $1`, [`%${id}%`])
        ).length;
      return counts;
    }
    const tablesWith = async (id: string) =>
      Object.entries(await rowsWith(id)).flatMap(([table, count]) => (count > 0 ? table : []));
    const keysWith = async (id: string) => (await service.get(Store).redis?.keysMatching(`*${id}*`)) ?? [];

    test('leaves nothing of it in any table or under any key in Redis, and all of another tenant', async () => {
      const [doomed, bystander] = [await service.tenant('doomed'), await service.tenant()];
      for (const tenant of [doomed, bystander]) await useEveryFeature(service, tenant);
      const owned = await service.sql(
        `select tablename from pg_tables where schemaname = 'public' and rowsecurity order by 1`,
      );
      expect(await tablesWith(doomed.id), 'Have useEveryFeature fill the new table.').toEqual(
        owned.map(({ tablename }) => tablename),
      );
      if (service.mode === 'production') expect((await keysWith(doomed.id)).join()).toMatch(/:policy:/);
      const before = await rowsWith(bystander.id);
      const remove = (input: string) => gatehouse(['tenants', 'delete', doomed.id], { as: service.operator, input });
      if (service.mode === 'embedded') {
        expect(await remove('acme\n')).toMatchObject({ code: 1, stderr: expect.stringContaining('Type "doomed"') });
        expect((await ask(doomed.agent)).status).toBe(200);
        expect(await remove('doomed\n')).toMatchObject({ code: 0 });
      } else {
        await doomed.agent.decide('ls');
        await Promise.all([tenants().delete(doomed.id), tenants().delete(doomed.id)]);
      }
      await service.runJobs();

      // The replica still has the key, the epoch and the policy in memory, and a last request to write.
      expect((await ask(doomed.agent)).status).toBe(401);
      await service.get(LastRequests).write(doomed.id);
      expect([await tablesWith(doomed.id), await keysWith(doomed.id)]).toEqual([[], []]);
      for (const route of ['DELETE ', 'GET ', 'POST /admin-keys', 'DELETE /suspension']) {
        const [method, rest] = route.split(' ');
        expect((await service.operator.request(method, `/v1/tenants/${doomed.id}${rest}`)).status).toBe(404);
      }

      expect(await rowsWith(bystander.id)).toEqual(before);
      if (service.mode === 'production') expect((await keysWith(bystander.id)).join()).toMatch(/:policy:/);
      const { text } = await exported(bystander.auditor, { format: 'jsonl' });
      expect(await verified(bystander.auditor, text)).toMatchObject({ valid: true });
    });

    test('stops its keys before any job runs, and removes a long log in batches, across a crash', async () => {
      await service.restart({ worker: false });
      const { id, admin, agent } = await service.tenant();
      await agent.decide('ls');
      await service.sql(`
        insert into events select '${id}', seq + n, gen_random_uuid(), at, 1, 'test.filler', null, '{}', '{}', '', '', '', ''
        from heads, generate_series(1, 2100) as n where tenant_id = '${id}';
        update heads set seq = seq + 2100 where tenant_id = '${id}';
        insert into session_notes select '${id}', sha256((n % 7)::text::bytea), n, 1, null, '{}' from generate_series(1, 2100) as n`);
      await service.sql(`create table billing as select '${id}'::uuid as tenant_id`);
      await tenants().delete(id);
      await tenants().delete(id);
      expect([(await ask(agent)).status, (await admin.request('GET', '/v1/me')).status]).toEqual([401, 401]);
      expect((await tenants().list()).items.map((tenant) => tenant.id)).not.toContain(id);
      expect(await tenants().get(id)).toMatchObject({ state: 'deleting' });

      const run = (name: string, signal: object) =>
        service
          .get(Jobs)
          .definitions.find((definition) => definition.name === name)!
          .run({ tenantId: id, signal, progress: async () => {} } as never);
      // A check of the chain that was already running stores nothing.
      await expect(run('patrol-chain', new AbortController().signal)).rejects.toThrow('no such tenant');
      const database = service.get(Database);
      const [call, sizes] = [database.call.bind(database), [] as number[]];
      const spy = vi.spyOn(database, 'call').mockImplementation(async (statement, ...rest) => {
        // The polls of the root key and of the database's state come this way too.
        if (statement.name !== 'delete_log') return call(statement, ...rest);
        if (sizes.length === 2) throw new Error('The worker died.');
        const rows = await call(statement, ...rest);
        sizes.push((await service.sql('select seq from events where tenant_id = $1', [id])).length);
        return rows;
      });
      await expect(run('delete-tenant', new AbortController().signal)).rejects.toThrow('died');
      spy.mockRestore();
      expect(sizes[0] - sizes[1]).toBe(1000);
      expect(await tablesWith(id)).toEqual(['billing', 'events', 'owed_jobs', 'tenants']);

      await service.restart({ worker: true, rebuild: true });
      expect(await tablesWith(id)).toEqual(['billing']);
      await service.sql('drop table billing');
    });

    test.skipIf(service.mode === 'embedded')('waits for a transaction that holds the tenant', async () => {
      const { id } = await service.tenant();
      await service.get(Database).tenant(id, async (db) => {
        await holdTenant(db);
        await tenants().delete(id);
        const waiting = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'
          and query like '%"tenants"%for update'`;
        await eventually(async () => (await service.sql(waiting)).length > 0);
        expect(await tablesWith(id)).toContain('heads');
      });
      await service.runJobs();
      expect(await tablesWith(id)).toEqual([]);
    });

    test("gives the service's role no way to cut events from a log, and the owner none by accident", async () => {
      await service.restart({ worker: false });
      const [living, deleted] = [await service.tenant(), await service.tenant()];
      await tenants().delete(deleted.id);
      const attempt = (role: string, tenant: string, statements: string) =>
        service.sql(
          `do $$ begin set local role ${role}; set local citus.propagate_set_commands = local;
            set local gatehouse.tenant = '${tenant}'; ${statements}; end $$`,
        );
      const asService = (tenant: string, statements: string) => attempt('gatehouse_app', tenant, statements);
      const before = await living.auditor.events();

      for (const table of ['events', 'heads', 'checkpoints'])
        await expect(asService(deleted.id, `delete from ${table}`)).rejects.toThrow('permission denied');
      await expect(
        asService(living.id, `update tenants set deleted_at = now(); perform delete_log('${living.id}', 0, 1)`),
      ).rejects.toThrow('its tenant has not been deleted');
      await expect(asService(deleted.id, `perform delete_log('${deleted.id}', 2, 1)`)).rejects.toThrow(
        'from its start',
      );
      for (const tenant of [living.id, deleted.id])
        await expect(attempt('none', tenant, `delete from events where tenant_id = '${living.id}'`)).rejects.toThrow(
          'append-only',
        );
      await expect(attempt('none', deleted.id, 'truncate events')).rejects.toThrow('append-only');
      expect(await living.auditor.events()).toEqual(before);

      // The record of the deletion cannot be taken back while any other event remains.
      await asService(deleted.id, `perform delete_log('${deleted.id}', 1000, 1000), delete_log('${deleted.id}', 0, 3)`);
      const left = await service.sql('select type from events where tenant_id = $1 order by seq', [deleted.id]);
      expect(left.map(({ type }) => type)).toEqual(['key.issued', 'key.issued', 'key.issued', 'tenant.deleted']);
    });
  },
  { env: loopback },
);
