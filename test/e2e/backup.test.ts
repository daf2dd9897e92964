import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chainFaults } from '../support/chain.js';
import { Installation } from '../support/installation.js';
import { eventually, scratchFolder } from '../support/programs.js';
import { hasServerPrograms, Postgres, postgresProgram, query, redisCommand } from '../support/servers.js';

test.skipIf(!hasServerPrograms)(
  'a dump restored on a new cluster, as the manual says, verifies and carries on, but for tenants that lost a restriction, and leaves the original alone',
  async ({ onTestFinished }) => {
    const clusters = await Promise.all([Postgres.create(), Postgres.create()]);
    const original = await Installation.postgres({}, { postgresUrl: clusters[0].url });
    const restored = await Installation.postgres(
      { GATEHOUSE_SECRET_KEY: original.env.GATEHOUSE_SECRET_KEY },
      { postgresUrl: clusters[1].url },
    );
    onTestFinished(async () => {
      await Promise.all([original.destroy(), restored.destroy()]);
      await Promise.all(clusters.map((cluster) => cluster.destroy()));
    });
    const first = await original.serve();
    const [{ agent, admin, publish }, changed] = [await first.tenant(), await first.tenant()];
    const deleted = await first.tenant();
    await publish('approvals:\n  deny: ["npm publish*"]');
    await admin.answer(await agent.decide('rm -r x'), 'always');
    const [before, signingKey] = [await admin.events(), await admin.ok('GET', '/v1/signing-key')];

    const dump = join(scratchFolder(), 'gatehouse.dump');
    execFileSync(postgresProgram('pg_dump'), ['--format=custom', '--file', dump, original.env.GATEHOUSE_DATABASE_URL!]);
    await first.operator.ok('DELETE', `/v1/tenants/${deleted.id}`);
    await eventually(async () => (await first.operator.request('GET', `/v1/tenants/${deleted.id}`)).status === 404);
    // The check after a restart finds the tenant gone.
    await clusters[0].stop();
    await clusters[0].start();
    await eventually(() => changed.agent.decide('ls'));
    await changed.admin.ok('DELETE', `/v1/keys/${changed.agent.id}`);
    await first.program.stop('SIGKILL');
    await query(clusters[1].url, 'create role gatehouse_app nologin');
    execFileSync(postgresProgram('pg_restore'), [
      '--single-transaction',
      '--dbname',
      restored.env.GATEHOUSE_DATABASE_URL!,
      dump,
    ]);

    const [{ id }] = await original.sql('select id from database_state');
    const redis = original.env.GATEHOUSE_REDIS_URL!;
    const [marks] = await redisCommand(redis, 'keys', `*:marks:${id}`);
    await redisCommand(redis, 'hset', marks, `${changed.id} later 1`, '{"kind":"of a later version"}');

    const server = await restored.serve();
    expect([
      (await agent.at(server).decide('npm publish')).verdict,
      (await agent.at(server).decide('rm -r x')).verdict,
    ]).toEqual(['deny', 'allow']);
    expect((await changed.agent.at(server).decide('ls')).verdict).toBe('deny');
    expect(await changed.auditor.at(server).events('log')).toMatchObject([{ data: { lost: 'restrictions' } }]);
    expect((await deleted.agent.at(server).decide('ls')).reason).toContain('frozen');
    const after = await admin.at(server).events();
    expect(after.slice(0, before.length)).toEqual(before);
    expect(chainFaults(after)).toEqual([]);
    expect(await admin.at(server).ok('GET', '/v1/signing-key')).toEqual(signingKey);
    await expect(restored.sql('delete from events')).rejects.toThrow('append-only');

    // The copy has marked its own freezes in the same Redis, and the original's marks are still there.
    const again = await original.serve({ worker: false });
    expect(await changed.auditor.at(again).events('log')).toEqual([]);
    expect((await redisCommand(redis, 'hvals', marks)).join()).toContain('key.revoked');
  },
);
