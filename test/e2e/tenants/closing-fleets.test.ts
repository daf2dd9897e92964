/** Closing a fleet: what ends with it, and what stays. */
import { expect, test } from 'vitest';
import { loadReplay } from '#compliance/verifier';
import { EventLog } from '#platform';
import { exported, jsonLines, verified } from '../../support/audit.js';
import { rechained } from '../../support/chain.js';
import { gatehouse } from '../../support/cli.js';
import { loopback, useMockServer } from '../../support/mocks/mock-server.js';
import { useWorkloadIssuer } from '../../support/mocks/workload-issuer.js';
import { useProvider } from '../../support/provider.js';
import { useService } from '../../support/service.js';
import { withSignIn } from '../../support/single-sign-on.js';
import { answerEach, mined } from '../../support/suggestions.js';
import { Api, requestFor } from '../../support/tenant.js';
import { ask, itemsOf, useOtherReplica } from './support.js';

const [endpoint, issuer, provider] = [useMockServer(), useWorkloadIssuer(), useProvider()];
const service = useService({ env: loopback });
const other = useOtherReplica(service);

async function differences(events) {
  const replay = new (await loadReplay()).Replay(100);
  for (const event of events) replay.read(event);
  return replay.finish().differences;
}

test('all that is confined to it ends on every replica, its history stays, and a rebuild agrees', async () => {
  const workloads = [issuer.rule({ fleet: 'web' }), issuer.rule({ name: 'other', audience: 'other' })];
  const tenant = await withSignIn(await service.tenant(), provider, { workloads });
  const { id, admin, agent, approver, auditor, key, publish, person } = tenant;
  const exchange = async () =>
    new Api(other.url).request('POST', `/v1/tenants/${id}/tokens`, { subject_token: await issuer.token() });
  const lead = await person('lee', ['web-leads']);
  const own = await (await person('dev', ['engineering'])).ok('POST', '/v1/me/agents', { machine: 'laptop' });
  const [web, job] = [(await key({ role: 'agent', fleet: 'web' })).at(other), (await exchange()).body.key];
  const agents = [web, new Api(other.url, job), new Api(other.url, own.key)];
  await publish('approvals: { deny: ["helm *"] }\noffline: { max_age: off }', { fleet: 'web' });
  for (const [fleet, asker] of Object.entries({ web, default: agent })) {
    await admin.ok('POST', '/v1/channels', { kind: 'webhook', name: fleet, fleet, url: endpoint.url });
    await approver.answer(await asker.decide('rm -r granted'), 'always');
    const { code } = await admin.ok('POST', '/v1/pairing-codes', { fleet });
    await asker.ok('POST', '/v1/pairings', { code, platform: 'slack', user_id: 'U1' });
  }
  for (const each of agents) expect((await each.decide('helm list')).verdict).toBe('deny');
  const [pending, bystanding] = [await web.decide('rm -r a'), await agent.decide('rm -r a')];
  const poll = approver.at(other).ok('GET', `/v1/approvals/${pending.approval.id}?wait=60`);

  expect((await admin.request('DELETE', '/v1/fleets/web')).status).toBe(204);

  // The first has the old epoch in memory, and the others then have the new one.
  for (const each of agents)
    expect(await ask(each)).toMatchObject({ status: 401, text: expect.stringContaining('revoked') });
  expect((await lead.request('GET', '/v1/me')).status).toBe(401);
  expect((await exchange()).status).toBe(401);
  await expect(person('lee', ['web-leads'])).rejects.toThrow('no_role');
  expect(await poll).toMatchObject({ status: 'denied', cause: 'fleet_closed' });
  expect((await agent.ok('GET', `/v1/approvals/${bystanding.approval.id}`)).status).toBe('pending');
  expect((await agent.at(other).decide('rm -r granted')).verdict).toBe('allow');

  const lists = ['fleets', 'fleets?include=closed', 'grants', 'pairings', 'channels', 'keys', 'policy/revisions'];
  const state = async () => {
    await service.runJobs();
    const all = await Promise.all(lists.map((list) => itemsOf(admin, `/v1/${list}`)));
    return Object.fromEntries(lists.map((list, at) => [list, all[at]]));
  };
  const closed = await state();
  expect(closed).toMatchObject({
    fleets: [{ name: 'default' }],
    'fleets?include=closed': [{ name: 'default' }, { name: 'web', closed_at: expect.any(String) }],
    grants: [{ fleet: 'default' }],
    pairings: [{ fleet: 'default' }],
    channels: [{ fleet: 'default' }],
    'policy/revisions': [{ fleet: 'web', in_force: false }],
  });
  for (const { fleet, revoked_at } of closed.keys) expect(revoked_at !== null).toBe(fleet === 'web');
  expect(await service.sql('select from channel_secrets where tenant_id = $1', [id])).toHaveLength(1);
  const identity = await admin.ok('GET', '/v1/identity');
  expect([identity.workloads.length, identity.sign_in.roles.length]).toEqual([1, 3]);

  expect(await itemsOf(auditor, '/v1/decisions?fleet=web')).toHaveLength(5);
  expect((await auditor.ok('GET', '/v1/fleets/web/policy')).source).toContain('helm');
  expect((await exported(auditor, { format: 'csv', fleet: 'web' })).done.records).toBe(5);
  const { text } = await exported(auditor, { format: 'jsonl' });
  expect(await verified(auditor, text)).toMatchObject({ valid: true });
  const events = jsonLines(text).slice(1);
  expect(await differences(events)).toEqual([]);
  const late = { ...events.find(({ type, data }) => type === 'decision.made' && data.verdict === 'deny'), id: 'late' };
  expect(JSON.stringify(await differences(rechained([...events, late])))).toContain('fleet had been closed');

  const before = await state();
  await service.get(EventLog).rebuild(id);
  expect(await state()).toEqual(before);
  for (const each of agents) expect((await ask(each)).status).toBe(401);
});

test('its name is never used again, nothing can be added to it, and nothing is suggested for it', async () => {
  const tenant = await service.tenant();
  const { admin, key } = tenant;
  await admin.ok('POST', '/v1/fleets', { name: 'web' });
  const commands = Array.from({ length: 3 }, () => 'systemctl restart nginx');
  await answerEach({ ...tenant, agent: await key({ role: 'agent', fleet: 'web' }) }, commands);
  expect(await mined(admin)).toHaveLength(1);
  await admin.ok('PUT', '/v1/fleets/web/freeze', {});
  const { revision } = await tenant.publish('tests: [{ command: ls, expect: allow, fleet: web }]');
  await tenant.publish('{}');

  const fleetAdmin = await key({ role: 'admin', fleet: 'web' });
  expect((await fleetAdmin.request('DELETE', '/v1/fleets/web')).status).toBe(403);
  expect((await admin.request('DELETE', '/v1/fleets/none')).status).toBe(404);
  expect(await admin.request('DELETE', '/v1/fleets/default')).toMatchObject({
    status: 409,
    text: expect.stringContaining('Freeze it'),
  });
  expect(await gatehouse(['fleets', 'close', 'web'], { as: admin })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });
  expect(await admin.events('fleet.closed')).toEqual([]);
  expect(await gatehouse(['fleets', 'close', 'web'], { as: admin, input: 'web\n' })).toMatchObject({ code: 0 });
  await admin.ok('DELETE', '/v1/fleets/web');
  expect(await admin.events('fleet.closed')).toHaveLength(1);

  expect((await admin.request('POST', '/v1/fleets', { name: 'WEB' })).body).toMatchObject({
    status: 409,
    detail: expect.stringContaining('was closed'),
  });
  for (const [method, path, body] of [
    ['POST', '/v1/keys', { name: 'x', role: 'agent', fleet: 'web' }],
    ['PUT', '/v1/fleets/web/policy', { source: '{}' }],
    ['PUT', '/v1/fleets/web/freeze', {}],
    ['DELETE', '/v1/fleets/web/freeze', undefined],
    ['PATCH', '/v1/fleets/web', { labels: {} }],
    ['POST', '/v1/pairing-codes', { fleet: 'web' }],
    ['GET', '/v1/fleets/web/effective-policy', undefined],
    ['POST', '/v1/evaluations', requestFor('ls', { fleet: 'web' })],
  ] as const)
    expect((await admin.request(method, path, body)).body, path).toMatchObject({
      status: 404,
      detail: expect.stringContaining('has been closed'),
    });
  expect([await itemsOf(admin, '/v1/freezes'), await itemsOf(admin, '/v1/suggestions')]).toEqual([[], []]);

  await admin.ok('GET', `/v1/fleets/web/effective-policy?revision=${revision}`);
  expect((await admin.ok('POST', '/v1/policy/rollbacks', { revision })).warnings).toMatchObject([
    { message: 'the fleet "web" is closed, so its test is skipped' },
  ]);
});
