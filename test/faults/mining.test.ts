import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { seedLog } from '../bench/seed.js';
import { gatehouse } from '../support/cli.js';
import { Installation, type Server } from '../support/installation.js';
import { hasProduction } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import { hasServerPrograms, redisCommand, RedisServer } from '../support/servers.js';
import { answerEach, finished, listed, mined, runOf } from '../support/suggestions.js';

const web = 'systemctl restart web';

describe.skipIf(!hasProduction || !hasServerPrograms)('mining under faults', { timeout: 300_000 }, () => {
  let redis: RedisServer;
  let installation: Installation;
  let server: Server;

  beforeAll(async () => {
    redis = await RedisServer.create();
    installation = await Installation.postgres({ GATEHOUSE_SCHEDULE_INTERVAL: '86400' }, { redisUrl: redis.url });
    server = await installation.serve({ worker: false });
  });
  afterAll(async () => {
    await installation?.destroy();
    await redis?.stop();
  });

  /** Stops these tenants' runs in mid-job, where they first record their progress, until it is released. */
  async function hold(tenants: { id: string }[]) {
    const client = new pg.Client({ connectionString: installation.env.GATEHOUSE_DATABASE_URL });
    await client.connect();
    await client.query('begin');
    await client.query('select from owed_jobs where tenant_id = any ($1) for update', [tenants.map(({ id }) => id)]);
    return () => client.end();
  }

  const someRunIsHeld = () =>
    eventually(async () => {
      const waiting = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
      return (await installation.sql(waiting)).length > 0;
    });

  it.each([false, true])('loses no run when its worker is killed (Redis flushed too: %s)', async (flush) => {
    const tenant = await server.tenant();
    const { admin } = tenant;
    await answerEach(tenant, [web, web]);
    const runs = [await admin.ok('POST', '/v1/suggestions/runs'), await admin.ok('POST', '/v1/suggestions/runs')];
    const release = await hold([tenant]);
    const doomed = await installation.worker();
    await someRunIsHeld();
    await doomed.stop('SIGKILL');
    await release();
    if (flush) await redisCommand(redis.url, 'flushall');
    expect(await listed(admin)).toEqual([]);

    const heir = await installation.worker();
    for (const run of runs) await finished(admin, run, 90);
    expect(await listed(admin)).toMatchObject([{ pattern: web, count: 2 }]);
    expect(await admin.events('suggestions.mined')).toHaveLength(1);
    await heir.stop();
  });

  it('says that a run has failed, keeps the last list, and mines again once it can', async () => {
    const tenant = await server.tenant();
    const { admin } = tenant;
    const worker = await installation.worker();
    await answerEach(tenant, [web, web]);
    await mined(admin);
    const before = await admin.ok('GET', '/v1/suggestions');

    await answerEach(tenant, ['docker restart db', 'docker restart db']);
    await installation.sql('alter table suggestions add constraint broken check (false) not valid');
    const command = await gatehouse(['approvals', 'suggest'], { as: admin });
    await installation.sql('alter table suggestions drop constraint broken');
    expect(command).toMatchObject({
      stdout: expect.stringContaining(web),
      stderr: expect.stringContaining('Mining failed'),
    });
    expect(await admin.ok('GET', '/v1/suggestions')).toMatchObject({ ...before, run: { status: 'failed' } });
    expect(
      await installation.sql('select from owed_jobs where tenant_id = $1 and name like $2', [tenant.id, 'mine-%']),
    ).toEqual([]);

    expect(await mined(admin)).toHaveLength(2);
    await worker.stop();
  });

  it("mines a short log while a long one's run is stuck, and answers a request made in mid-run afresh", async () => {
    const [large, small] = [await server.tenant(), await server.tenant()];
    await seedLog(installation, large, { events: 50_000 });
    const first = await large.admin.ok('POST', '/v1/suggestions/runs');
    const queues = await installation.sql('select name from owed_jobs where tenant_id = $1', [large.id]);
    expect(queues).toEqual([{ name: 'mine-suggestions-long' }]);
    const release = await hold([large]);
    await installation.worker();
    await someRunIsHeld();

    await answerEach(small, [web, web]);
    await finished(small.admin, await small.admin.ok('POST', '/v1/suggestions/runs'));
    await answerEach(large, ['docker restart late', 'docker restart late']);
    const second = await large.admin.ok('POST', '/v1/suggestions/runs');
    expect((await runOf(large.admin, first)).finished_at).toBeNull();

    await release();
    await finished(large.admin, second, 120);
    expect(await large.admin.events('suggestions.mined')).toHaveLength(2);
    expect(await listed(large.admin)).toContainEqual(expect.objectContaining({ pattern: 'docker restart late' }));
  });
});
