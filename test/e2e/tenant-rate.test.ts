import { describe, expect, test } from 'vitest';
import { eventually } from '../support/programs.js';
import { useService } from '../support/service.js';

describe('a tenant’s rate', () => {
  const service = useService({ env: { GATEHOUSE_TENANT_RATE_LIMIT: '20' } });

  test('past it the tenant’s keys get 429 with Retry-After, and other tenants go on', async () => {
    const { agent, admin } = await service.tenant();
    const neighbour = await service.tenant();
    const burst = () =>
      Promise.all(Array.from({ length: 120 }, (_, n) => (n % 2 ? agent : admin).request('GET', '/v1/me')));
    const refused = await eventually(async () => (await burst()).find(({ status }) => status === 429));
    expect(refused.headers.get('retry-after')).toBe('1');
    expect(refused.body.detail).toContain('This tenant may make 20 requests a second.');
    expect((await neighbour.agent.decide('ls')).verdict).toBe('allow');
  });
});
