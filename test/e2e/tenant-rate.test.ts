import { expect, test } from 'vitest';
import { describeModes } from '../support/modes.js';
import { eventually } from '../support/programs.js';

describeModes(
  'a tenant’s rate',
  (running) => {
    test('past it the tenant’s keys get 429 with Retry-After, and other tenants go on', async () => {
      const { agent, admin } = await running.server.tenant();
      const neighbour = await running.server.tenant();
      const burst = () =>
        Promise.all(Array.from({ length: 120 }, (_, n) => (n % 2 ? agent : admin).request('GET', '/v1/me')));
      const refused = await eventually(async () => (await burst()).find(({ status }) => status === 429));
      expect(refused.headers.get('retry-after')).toBe('1');
      expect(refused.body.detail).toContain('This tenant may make 20 requests a second.');
      expect((await neighbour.agent.decide('ls')).verdict).toBe('allow');
    });
  },
  () => ({ GATEHOUSE_TENANT_RATE_LIMIT: '20' }),
);
