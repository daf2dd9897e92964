/** Erases a backlog of decisions, and shows how long the same tenant's new decisions wait meanwhile. */
import { setTimeout } from 'node:timers/promises';
import { waitsDuring, withServers } from './bystander.js';
import { seedLog } from './seed.js';

const events = Number(process.argv[2] ?? 100_000);

await withServers(async (serve) => {
  const server = await serve({ GATEHOUSE_SCHEDULE_INTERVAL: '86400' }, false);
  const [{ installation }, tenant] = [server, await server.tenant()];
  await seedLog(installation, tenant, { events, days: 3000 });
  const { due } = await tenant.admin.ok('PUT', '/v1/retention', { days: 1 });
  console.log(`at rest: ${(await waitsDuring(tenant.agent, () => setTimeout(3000))).text}`);

  const worker = await installation.worker();
  const { text } = await waitsDuring(tenant.agent, async () => {
    while ((await tenant.admin.ok('GET', '/v1/retention')).due > 0) await setTimeout(2000);
  });
  console.log(`erasing ${due} decisions: ${text}`);
  await worker.stop();
});
