/** Stands between an agent and the service, so that a test can cut that one agent off. */
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createClient } from '#client/node';
import { startStubServer } from '../../support/mocks/stub-server.js';
import { eventually, readJson, scratchFolder } from '../../support/programs.js';

/** `up`, `reset`, `hang`, `refuse uploads`, `lose replies` to uploads, or a status to answer with. */
export async function startGateway(service) {
  const gateway = {
    state: 'up' as string | number,
    ...(await startStubServer(async (response, { path, headers, body }) => {
      const { state } = gateway;
      if (state === 'hang') return undefined;
      if (state === 'reset') return response.destroy();
      if (state === 'refuse uploads' && path === '/v1/offline-decisions') return response.writeHead(429).end();
      if (typeof state === 'number') return response.writeHead(state).end();
      const passedOn = Object.entries(headers).filter(([name]) => /^(authorization|idempotency|gatehouse)/.test(name));
      const answer = await fetch(service.url + path, {
        method: response.req.method,
        headers: passedOn as [string, string][],
        body: body || undefined,
      }).catch(() => undefined);
      const text = await answer?.text().catch(() => undefined);
      // An agent's sync can outlive the service, which its test has stopped.
      if (!answer || text === undefined) return response.destroy();
      const isLost = state === 'lose replies' && path === '/v1/offline-decisions';
      return isLost ? response.destroy() : response.writeHead(answer.status).end(text);
    })),
  };
  onTestFinished(gateway.close);
  return gateway;
}

export const command = (text: string, more = {}) => ({ action: { kind: 'command' as const, command: text }, ...more });

/** A sync goes on for minutes, in this process or in one that a hook started, unless it loses its lease. */
export function stopSyncing(store: string) {
  const lease = join(store, 'syncing.json');
  try {
    const { pid } = readJson(lease);
    rmSync(lease);
    if (pid !== process.pid) process.kill(pid);
  } catch (error) {
    if (error.code !== 'ENOENT' && error.code !== 'ESRCH') throw error;
  }
}

/** A tenant whose agent reaches it through a gateway, with a home of its own. */
export async function cutOffAgent(service, policy = '') {
  const tenant = await service.tenant();
  const publish = (more: string, options?) =>
    tenant.publish(`${more.includes('offline:') ? '' : 'offline: { max_age: 1h }\n'}${more}`, options);
  await publish(policy);
  const gateway = await startGateway(service);
  const home = scratchFolder('home');
  const folder = join(home, '.config/gatehouse/offline');
  const clientOf = ({ key }, more = {}, transport?) =>
    createClient({ url: gateway.url, key, transport, retries: 0, offline: { folder, ...more } });
  const client = clientOf(tenant.agent);
  const { folder: store } = await client.offline.status();
  onTestFinished(() => stopSyncing(store));
  const offlineDecisions = async () =>
    (await tenant.auditor.ok('GET', '/v1/decisions?offline=true&order=asc&limit=200')).items;
  return {
    ...tenant,
    publish,
    gateway,
    home,
    store,
    client,
    clientOf,
    offlineDecisions,
    spooled: () =>
      readdirSync(join(store, 'spool'))
        .map((name) => join(store, 'spool', name))
        .sort(),
    discrepancies: async () => (await tenant.auditor.ok('GET', '/v1/discrepancies')).items,
    ready: () => eventually(async () => (await client.offline.status()).ready_until),
    async goOffline() {
      await client.offline.sync();
      gateway.state = 'reset';
    },
    async comeBack() {
      gateway.state = 'up';
      await client.offline.sync();
    },
  };
}
