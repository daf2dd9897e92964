/** Jobs when Redis refuses them, and when they keep failing. */
import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Installation, type Server } from '../support/installation.js';
import { hasProduction } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import { hasServerPrograms, redisCommand, RedisServer } from '../support/servers.js';

const logged = ({ program }: Server, message: string) =>
  program.stderr
    .split('\n')
    .filter((line) => line.includes(message))
    .map((line) => JSON.parse(line));

describe.skipIf(!hasProduction || !hasServerPrograms)('jobs under faults', () => {
  let redis: RedisServer;
  let installation: Installation;
  let server: Server;

  beforeAll(async () => {
    redis = await RedisServer.create();
    installation = await Installation.production({}, { redisUrl: redis.url });
    server = await installation.serve();
  });
  afterAll(async () => {
    await installation?.destroy();
    await redis?.stop();
  });

  const redisIs = (state: string) =>
    eventually(async () => (await server.operator.ok('GET', '/readyz')).redis === state);

  it('a full Redis shows in one warning and in /readyz, and its jobs run once there is room', async () => {
    const { agent, auditor } = await server.tenant();
    await redisCommand(redis.url, 'config', 'set', 'maxmemory', 1);
    await redisIs('down');
    const { id } = await auditor.ok('POST', '/v1/exports', { format: 'csv' });
    expect((await agent.decide('ls')).verdict).toBe('allow');
    await setTimeout(1500);
    expect(logged(server, 'Redis refuses')).toMatchObject([
      { level: 'warn', err: { message: expect.stringContaining('OOM') } },
    ]);

    await redisCommand(redis.url, 'config', 'set', 'maxmemory', 0);
    await eventually(async () => (await auditor.ok('GET', `/v1/exports/${id}`)).status === 'done');
    await redisIs('up');
  });

  it('a job that fails every attempt is reported and put off, and stays pending', async () => {
    const { id } = await server.tenant();
    const pending = `insert into owed_jobs (tenant_id, name, subject, due_at) values ($1, 'write-export', 'no such export', now())`;
    await installation.sql(pending, [id]);
    const [report] = await eventually(() => {
      const reports = logged(server, 'keeps failing');
      return reports.length > 0 ? reports : undefined;
    });
    expect(report).toMatchObject({ level: 'error', job: 'write-export', tenant: id, attempt: 3 });
    await setTimeout(2500);
    expect(logged(server, id).filter(({ job }) => job === 'write-export')).toHaveLength(3);
    const { text } = await server.operator.request('GET', '/metrics');
    expect(text).toMatch(/^gatehouse_jobs_stuck_total\{name="write-export"\S* 1$/m);
    expect(text).toMatch(/^gatehouse_jobs_due\{name="write-export"\S* 1$/m);
  });

  it('a sweep that fails is a warning', async () => {
    await installation.sql('revoke select on owed_jobs from gatehouse_app');
    onTestFinished(async () => {
      await installation.sql('grant select on owed_jobs to gatehouse_app');
    });
    expect(await eventually(() => logged(server, 'could not sweep')[0])).toMatchObject({ level: 'warn' });
  });
});
