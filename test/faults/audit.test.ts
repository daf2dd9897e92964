/** Exports, checks and retention when workers die, Redis is wiped, and the database's owner tampers with the log. */
import { readdirSync } from 'node:fs';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { backdate, rewriteLog, seedLog } from '../bench/seed.js';
import { exported, finished, verified } from '../support/audit.js';
import { gatehouse } from '../support/cli.js';
import { Installation, type Server } from '../support/installation.js';
import { hasProduction } from '../support/modes.js';
import { eventually, scratchFolder, type Program } from '../support/programs.js';
import { hasServerPrograms, redisCommand, RedisServer } from '../support/servers.js';
import type { Tenant } from '../support/tenant.js';

describe.skipIf(!hasProduction || !hasServerPrograms)('the audit trail under faults', { timeout: 180_000 }, () => {
  let redis: RedisServer;
  let installation: Installation;
  let server: Server;
  const sql = (text: string, ...values: unknown[]) => installation.sql(text, values);

  beforeAll(async () => {
    redis = await RedisServer.create();
    installation = await Installation.postgres({}, { redisUrl: redis.url });
    server = await installation.serve({ worker: false });
  });
  afterAll(async () => {
    await installation?.destroy();
    await redis?.stop();
  });

  describe('an export that is half written', () => {
    let tenant: Tenant;
    let worker: Program;
    let gate: pg.Client;
    const files = (id: string) => sql('select id from export_files where export_id = $1', id);
    const stalled = (runs: number) =>
      eventually(
        async () =>
          (await sql(`select from pg_locks where locktype = 'advisory' and objid = 7 and not granted`)).length >= runs,
      );
    const release = () => gate.query('select pg_advisory_unlock_all()');

    /** Every run stops before its fourth chunk, until `release`. */
    async function halfWritten() {
      await gate.query('select pg_advisory_lock(7)');
      const { id } = await tenant.auditor.ok('POST', '/v1/exports', { format: 'jsonl' });
      await stalled(1);
      return id;
    }

    async function expectWhole(id: string) {
      const { text, done } = await finished(tenant.auditor, id);
      expect(await verified(tenant.auditor, text)).toMatchObject({ valid: true, events: done.last_seq });
      expect(
        (await tenant.auditor.events('export.completed')).filter(({ data }) => data.export_id === id),
      ).toHaveLength(1);
      expect(await files(id)).toHaveLength(1);
      return text;
    }

    beforeAll(async () => {
      tenant = await server.tenant();
      await seedLog(installation, tenant, { events: 3000 });
      gate = new pg.Client(installation.env.GATEHOUSE_DATABASE_URL);
      await gate.connect();
      await gate.query(`
        create function stall() returns trigger language plpgsql as $$ begin perform pg_advisory_xact_lock_shared(7); return new; end $$;
        create trigger stall before insert on export_chunks for each row when (new.position = 3) execute function stall()`);
      worker = await installation.worker();
    });
    afterEach(release);
    afterAll(() => Promise.all([gate?.end(), worker?.stop()]));

    it('is not on offer, and is finished by another worker when the first is killed', async () => {
      const id = await halfWritten();
      await worker.stop('SIGKILL');
      await release();
      expect((await tenant.auditor.request('GET', `/v1/exports/${id}/download`)).status).toBe(409);
      worker = await installation.worker();
      await expectWhole(id);
    });

    it('is finished once when Redis is flushed and a second run joins the first', async () => {
      const id = await halfWritten();
      await redisCommand(redis.url, 'flushall');
      await stalled(2);
      await release();
      await expectWhole(id);
    });

    it('starts again when an erasure reaches what it already holds', async () => {
      const [first] = (await tenant.auditor.ok('GET', '/v1/decisions?order=asc&limit=1')).items;
      const id = await halfWritten();
      await tenant.admin.ok('POST', '/v1/erasures', { decision_id: first.id });
      expect(await files(id)).toEqual([]);
      await release();
      expect((await expectWhole(id)).split('\n')[first.seq]).toContain('"data":null');
    });

    it("holds back its tenant's next large export, and no small one", async () => {
      const first = await halfWritten();
      const stretch = (id: string) => sql('update exports set last_seq = 60000 where id = $1', id);
      await stretch(first);
      await worker.stop('SIGKILL');
      const second = (await tenant.auditor.ok('POST', '/v1/exports', { format: 'csv' })).id;
      await stretch(second);
      worker = await installation.worker();
      await exported(tenant.auditor, { format: 'csv', to: '2001-01-01T00:00:00Z' });
      expect(await files(second)).toEqual([]);
      await release();
      await finished(tenant.auditor, second);
    });

    it('ends as failed, and leaves nothing, when it cannot be written', async () => {
      await sql('alter table export_chunks add constraint disk_full check (position < 2) not valid');
      const { code, stderr } = await gatehouse(['export'], { as: tenant.auditor }).finally(() =>
        sql('alter table export_chunks drop constraint disk_full'),
      );
      const [{ id, status }] = (await tenant.auditor.ok('GET', '/v1/exports')).items;
      expect({ code, status, files: await files(id) }).toEqual({ code: 1, status: 'failed', files: [] });
      expect(stderr).toContain('could not be written');
    });

    it('is never saved in part when its download breaks off', async () => {
      const { id } = (await exported(tenant.auditor, { format: 'jsonl' })).done;
      await sql(
        'delete from export_chunks where position = 3 and file_id = (select file_id from exports where id = $1)',
        id,
      );
      const cwd = scratchFolder();
      for (const output of ['log.jsonl', '-']) {
        const { code, stderr } = await gatehouse(['export', '--id', id, '-o', output], { as: tenant.auditor, cwd });
        expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('The download failed') });
      }
      expect(readdirSync(cwd)).toEqual([]);
    });

    it('is withdrawn when its time is up', async () => {
      const { id } = (await exported(tenant.auditor, { format: 'csv' })).done;
      await sql('update owed_jobs set due_at = now() where subject = $1', id);
      await eventually(async () => (await tenant.auditor.ok('GET', `/v1/exports/${id}`)).status === 'withdrawn');
      expect(await files(id)).toEqual([]);
    });
  });

  describe('on a schedule', () => {
    let old: Tenant;
    let spared: { id: string }[];
    let scheduler: Server;

    beforeAll(async () => {
      old = await server.tenant();
      const granted = await old.agent.decide('rm -rf ./granted');
      await old.approver.answer(granted, 'always');
      await seedLog(installation, old, { events: 2500, days: 60 });
      spared = [granted];
      scheduler = await installation.serve({ env: { GATEHOUSE_SCHEDULE_INTERVAL: '3' } });
    });

    afterAll(() => scheduler?.program.stop());

    const chainOf = ({ auditor }: Tenant) => auditor.ok('GET', '/v1/chain');

    async function signedTenant() {
      const tenant = await server.tenant();
      for (let n = 0; n < 5; n++) await tenant.agent.decide(`echo ${n}`);
      await eventually(async () => (await chainOf(tenant)).checkpoint.seq === 11);
      return tenant;
    }

    /** As an owner who has switched the log's guards off. */
    const tamper = ({ id }: Tenant, statements: string) =>
      installation.sql(
        `set session_replication_role = replica; ${statements.replaceAll('OURS', `tenant_id = '${id}'`)}`,
      );

    it.each([
      [
        'old data is changed',
        `update events set data = data || '{"verdict":"deny"}' where OURS and seq = 8`,
        'changed',
        8,
      ],
      ['an old event is removed', 'delete from events where OURS and seq = 8', 'removed', 8],
      [
        'data goes without an erasure',
        'update events set data = null, salt = null where OURS and seq = 8',
        'erased',
        8,
      ],
      ['the tail is cut off', 'delete from events where OURS and seq > 9', 'cut_off', 10],
      [
        'the head is moved back with it',
        'delete from events where OURS and seq > 9; update heads set seq = 9, hash = (select hash from events where OURS and seq = 9) where OURS',
        'cut_off',
        10,
      ],
      [
        'a checkpoint is forged',
        `update checkpoints set at = at + interval '1 day' where OURS and seq = 11`,
        'changed',
        11,
      ],
    ])('shows a break when %s', async (_, statements, kind, seq) => {
      const tenant = await signedTenant();
      await tamper(tenant, statements);
      await eventually(async () => (await chainOf(tenant)).status === 'broken');
      expect((await chainOf(tenant)).break).toMatchObject({ kind, seq });
    });

    it('exports a log whose erasure no longer fits its schema, so that the change can be shown', async () => {
      const tenant = await server.tenant();
      const { admin, agent, auditor } = tenant;
      await admin.ok('POST', '/v1/erasures', { decision_id: (await agent.decide('ls')).id });
      const [{ seq, data }] = await auditor.events('erasure.recorded');
      await tamper(tenant, `update events set data = data - 'cause' where OURS and seq = ${seq}`);
      const { text } = await exported(auditor, { format: 'jsonl' });
      // A later test rebuilds every tenant, which an unreadable event would stop.
      await tamper(tenant, `update events set data = data || '{"cause":"${data.cause}"}' where OURS and seq = ${seq}`);
      expect(await verified(auditor, text)).toMatchObject({ fault: { kind: 'changed', seq } });
    });

    it('counts breaks in a metric that names no tenant', async () => {
      const { text } = await scheduler.operator.request('GET', '/metrics');
      expect(text).toMatch(/^gatehouse_chain_checks_total\{result="broken"(,otel_[^,]*)*\} [1-9]/m);
    });

    it('catches a log that was rewritten whole, also in its exports, and signs no more until it is restored', async () => {
      const tenant = await signedTenant();
      const retell = (verdict: string) =>
        rewriteLog(installation, tenant.id, (event) =>
          event.seq === 8 ? { ...event, data: { ...event.data!, verdict } } : event,
        );
      await retell('deny');
      await eventually(async () => (await chainOf(tenant)).status === 'broken');
      expect(await verified(tenant.auditor, (await exported(tenant.auditor, { format: 'jsonl' })).text)).toMatchObject({
        fault: { kind: 'changed', message: expect.stringContaining('in the log itself') },
      });
      expect(await gatehouse(['logs', 'chain', '--check'], { as: tenant.auditor })).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('BROKEN'),
      });
      expect((await chainOf(tenant)).checkpoint.seq).toBe(11);

      await retell('allow');
      await eventually(async () => (await chainOf(tenant)).checkpoint.seq > 11);
    });

    it('erases what is past retention, and afterwards the chain verifies and a rebuild changes nothing', async () => {
      const { admin, auditor } = old;
      const monthAgo = new Date(Date.now() - 30 * 86_400_000).toISOString();
      const stored = (await exported(auditor, { format: 'csv' })).done;
      const recent = (await exported(auditor, { format: 'csv', from: new Date(Date.now() - 86_400_000).toISOString() }))
        .done;
      expect((await gatehouse(['retention', 'set', '30'], { as: admin })).stderr).toMatch(
        /would erase 1\d{3} decision/,
      );
      // The sweep slows down on a busy database, so the limit is on each turn and not on the whole.
      for (let { due } = await admin.ok('PUT', '/v1/retention', { days: 30 }); due > 0;)
        ({ due } = await eventually(async () => {
          const retention = await auditor.ok('GET', '/v1/retention');
          return retention.due < due && retention;
        }));
      await admin.ok('PUT', '/v1/retention', { days: null });

      expect((await auditor.ok('GET', `/v1/decisions?to=${monthAgo}`)).items).toMatchObject(
        spared.map(({ id }) => ({ id })),
      );
      expect(
        await sql('select from approvals where tenant_id = $1 and created_at < $2', old.id, monthAgo),
      ).toHaveLength(spared.length);
      expect(await sql('select from export_files where export_id = $1', stored.id)).toEqual([]);
      const { text, done } = await exported(auditor, { format: 'jsonl' });
      expect(await verified(auditor, text)).toMatchObject({
        valid: true,
        erased: expect.toSatisfy((erased) => erased > 1100 && erased < 1300),
      });
      await eventually(async () => (await chainOf(old)).checkpoint.seq > done.last_seq);

      const tables = ['decisions', 'approvals', 'grants', 'exports', 'export_files', 'retention', 'checkpoints'];
      const state = () =>
        Promise.all(
          tables.map((table) => sql(`select t::text from ${table} t where tenant_id = $1 order by 1`, old.id)),
        );
      await scheduler.program.stop();
      const before = await state();
      expect(await installation.run(['migrate', '--rebuild'])).toMatchObject({ code: 0 });
      expect(await state()).toEqual(before);
      for (const { id } of [recent, done])
        expect((await auditor.request('GET', `/v1/exports/${id}/download`)).status).toBe(200);
    });
  });

  it('spares an old decision that is still waiting for its answer', async () => {
    const { id, admin, agent } = await server.tenant();
    await agent.decide('ls');
    await agent.decide('rm -rf ./waiting');
    await backdate(installation, id, 2);
    expect(await admin.ok('PUT', '/v1/retention', { days: 1 })).toMatchObject({ due: 1 });
  });
});
