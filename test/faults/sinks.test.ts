/** A sink with two workers, when Redis is wiped and when the one that is sending dies. */
import { expect, onTestFinished, test } from 'vitest';
import { Installation } from '../support/installation.js';
import { loopback } from '../support/mocks/mock-server.js';
import { hang, startWebhook } from '../support/mocks/receivers.js';
import { hasProduction } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import { hasServerPrograms, redisCommand, RedisServer } from '../support/servers.js';

test.skipIf(!hasProduction || !hasServerPrograms)('one worker sends at a time, and another takes over', async () => {
  const redis = await RedisServer.create();
  const installation = await Installation.postgres(loopback, { redisUrl: redis.url });
  onTestFinished(() => installation.destroy().finally(() => redis.stop()));
  const [server, first] = await Promise.all([installation.serve({ worker: false }), installation.worker()]);
  const [{ admin, agent }, stuck, witness] = [await server.tenant(), await startWebhook(), await startWebhook()];
  stuck.fault = hang;
  for (const { url } of [stuck, witness]) await admin.ok('POST', '/v1/sinks', { kind: 'webhook', url });
  await eventually(() => stuck.seen.length > 0);
  stuck.fault = undefined;

  // The queue now forgets that the job is running. The witness shows that sweeps and deliveries have followed.
  const second = installation.worker();
  await redisCommand(redis.url, 'flushall');
  await second;
  for (const command of ['ls', 'pwd']) {
    const { id } = await agent.decide(command);
    await eventually(() => witness.records.at(-1)?.id === id);
  }

  await first.stop('SIGKILL');
  const { id } = await agent.decide('whoami');
  await eventually(() => stuck.records.at(-1)?.id === id);
  expect([stuck.records, stuck.open.most]).toEqual([await admin.events(), 1]);
});
