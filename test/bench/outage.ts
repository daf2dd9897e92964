/**
 * Decides the same requests live and offline, and uploads the latter: how many verdicts differ, how many discrepancies an
 * honest agent causes, and how long each part takes. `--commands FILE` and `--sessions FILE` are as for `replay`.
 */
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createClient, fetchTransport } from '#client/node';
import { scratchFolder } from '../support/programs.js';
import { readMix, readSessions, withServer } from './service/rig.js';

const { values } = parseArgs({ options: { commands: { type: 'string' }, sessions: { type: 'string' } } });
const requests = values.sessions ? readSessions(values.sessions) : readMix(values.commands);

async function timed<Result>(name: string, work: () => Promise<Result>) {
  const started = performance.now();
  const result = await work();
  console.log(`${name}: ${((performance.now() - started) / requests.length).toFixed(2)} ms a decision`);
  return result;
}

await withServer(async (server) => {
  const { agent, auditor, key, publish } = await server.tenant();
  await publish('offline: { max_age: 1h, max_decisions: 50000 }\napprovals: { host_ask: true }');
  const folder = scratchFolder('outage');
  let isDown = false;
  const transport: typeof fetchTransport = (url, request) =>
    isDown ? Promise.reject(new Error('down')) : fetchTransport(url, request);
  const cutOff = await key({ role: 'agent', name: 'cut-off' });
  const client = createClient({ url: server.url, key: cutOff.key, transport, resolve: false, offline: { folder } });
  const decideAll = async ({ decide }: typeof agent.client) => {
    const answers = [];
    for (const request of requests) answers.push(await decide({ ...request, host_can_ask: true }));
    return answers.map(({ verdict, rule }) => `${verdict} ${rule?.id}`);
  };
  try {
    await client.offline.sync();
    isDown = true;
    const live = await timed('live', () => decideAll(agent.client));
    const offline = await timed('offline', () => decideAll(client));
    isDown = false;
    await timed('upload', () => client.offline.sync());

    const { count } = await auditor.ok('GET', '/v1/decisions/count?offline=true');
    const { items } = await auditor.ok('GET', '/v1/discrepancies?limit=200');
    const differing = live.filter((answer, at) => answer !== offline[at]).length;
    console.log(`${count} of ${requests.length} are in the log. ${differing} differ from the live verdict or rule.`);
    console.log(`${items.length} discrepancies.`, ...items.map(({ action }: { action: object }) => action));
  } finally {
    rmSync(folder, { recursive: true });
  }
});
