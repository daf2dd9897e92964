import { expect, test } from 'vitest';
import { allOf } from '#client';
import { useService } from '../../support/service.js';
import { requestFor } from '../../support/tenant.js';

const service = useService();

test('lists each agent with its owner, host, labels and last request, and says which have gone silent', async () => {
  const { admin, auditor, key, agent } = await service.tenant();
  await admin.ok('POST', '/v1/fleets', { name: 'web' });
  await admin.ok('PATCH', '/v1/fleets/web', { labels: { env: 'prod' } });
  const laptop = await key({
    role: 'agent',
    name: 'laptop',
    fleet: 'web',
    owner: 'ann',
    labels: { env: 'dev', tier: 'x' },
  });
  await key({ role: 'agent', name: 'brief', expires_at: service.clock.in('1h') });
  await admin.ok('DELETE', `/v1/keys/${(await key({ role: 'agent', name: 'gone' })).id}`);
  await agent.request('POST', '/v1/decisions', requestFor('ls'), { 'user-agent': 'curl/8.5.0' });

  await service.clock.advance('8d');
  await laptop.request('POST', '/v1/decisions', requestFor('ls', { agent: 'claude@box' }), {
    'user-agent': 'gatehouse/0.1.0 (claude)',
  });
  await key({ role: 'agent', name: 'new' });
  await service.restart({ rebuild: true });

  expect(await allOf((after) => auditor.client.agents.list({ after, limit: 1 }))).toMatchObject([
    { name: 'agent', host: 'curl', version: '8.5.0', silent: true },
    {
      name: 'laptop',
      fleet: 'web',
      owner: 'ann',
      labels: { env: 'prod', tier: 'x' },
      host: 'claude',
      version: '0.1.0',
      reported_name: 'claude@box',
      silent: false,
    },
    { name: 'new', last_seen: null, silent: false },
  ]);
  const names = async (query: string, api = auditor) =>
    (await api.ok('GET', `/v1/agents?${query}`)).items.map(({ name }) => name);
  expect(await names('silent=true')).toEqual(['agent']);
  expect(await names('silent=true&silent_after=30d')).toEqual([]);
  expect(await names('', await key({ role: 'auditor', fleet: 'web' }))).toEqual(['laptop']);
});

test('an auditor reads keys and grants, with who issued each, and changes neither', async () => {
  const { auditor, approver, agent } = await service.tenant();
  await approver.answer(await agent.decide('rm -r /srv/x'), 'always');
  const [grant] = (await auditor.ok('GET', '/v1/grants')).items;
  expect((await auditor.ok('GET', '/v1/keys')).items.map(({ issued_by }) => issued_by)).toEqual([
    'operator',
    'admin',
    'admin',
    'admin',
  ]);
  for (const path of [`/v1/grants/${grant.id}`, `/v1/keys/${agent.id}`])
    expect((await auditor.request('DELETE', path)).status).toBe(403);
});
