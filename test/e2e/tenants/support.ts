/** What the tests of a tenant's life share. */
import { afterAll, beforeAll } from 'vitest';
import { startApi, type Api as HttpApi } from '#api';
import { Service } from '#service';
import { Settings } from '#settings';
import type { TestService } from '../../support/service.js';
import { requestFor, type Api } from '../../support/tenant.js';

/** Another replica with caches of its own, in this process. The embedded store has only the one. */
export function useOtherReplica(service: TestService) {
  const replica = { url: '' };
  let running: { opened: Service; api: HttpApi } | undefined;
  beforeAll(async () => {
    if (service.mode === 'production') {
      const opened = await Service.open('gatehouse-api', new Settings(service.installation.env));
      running = { opened, api: await startApi(opened) };
    }
    replica.url = running?.api.url ?? service.url;
  });
  afterAll(async () => {
    await running?.api.stop();
    await running?.opened.close();
  });
  return replica;
}

export const ask = (agent: Api, command = 'ls') => agent.request('POST', '/v1/decisions', requestFor(command));

export const itemsOf = async (api: Api, path: string) => (await api.ok('GET', path)).items;
