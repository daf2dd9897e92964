/** The operator suspends a tenant, and sets its limits. */
import { describe, expect, test, vi } from 'vitest';
import { EventLog, GroupCommit } from '#platform';
import { Authenticator } from '#tenancy';
import { gatehouse } from '../../support/cli.js';
import { loopback } from '../../support/mocks/mock-server.js';
import { useWorkloadIssuer } from '../../support/mocks/workload-issuer.js';
import { eventually } from '../../support/programs.js';
import { useProvider } from '../../support/provider.js';
import { useService } from '../../support/service.js';
import { withSignIn } from '../../support/single-sign-on.js';
import { Api } from '../../support/tenant.js';
import { command, cutOffAgent } from '../outages/gateway.js';
import { ask, useOtherReplica } from './support.js';

const [issuer, provider] = [useWorkloadIssuer(), useProvider()];
const service = useService({ env: loopback });
const other = useOtherReplica(service);

const tenants = () => service.operator.client.tenants;
const refusal = { status: 403, cause: 'suspended', detail: 'The operator has suspended this tenant: Unpaid' };

describe('a suspension', () => {
  test('refuses every request on every replica, outlasts a rebuild, and ends with all keys intact', async () => {
    const tenant = await withSignIn(await service.tenant(), provider, { workloads: [issuer.rule()] });
    const { id, admin, auditor, key, person } = tenant;
    const bystander = await service.tenant();
    const agents = [tenant.agent.at(other), (await key({ role: 'agent' })).at(other)];
    const [ann, stranger] = [await person('ann', ['sre']), new Api(other.url)];
    const exchange = async () =>
      stranger.request('POST', `/v1/tenants/${id}/tokens`, { subject_token: await issuer.token() });
    const cookie = (await admin.request('POST', '/v1/sign-in')).headers.get('set-cookie')!.split(';')[0];
    const inBrowser = async (method: string, path: string) =>
      (await stranger.request(method, path, undefined, { cookie })).status;
    expect(await inBrowser('DELETE', '/v1/sign-in')).toBe(403);
    await agents[1].decide('ls');
    const { approval } = await agents[0].decide('rm -r a');
    const poll = agents[0].request('GET', `/v1/approvals/${approval.id}?wait=60`);

    expect((await service.operator.request('PUT', `/v1/tenants/${id}/suspension`, { reason: ' ' })).status).toBe(400);
    await tenants().suspend(id, 'Unpaid');
    expect(await tenants().suspend(id, 'Unpaid')).toMatchObject({
      state: 'suspended',
      suspension: { reason: 'Unpaid' },
    });

    for (const agent of agents) expect((await ask(agent)).body).toMatchObject(refusal);
    // It may have reached the server only after the suspension.
    expect(['suspension', 'suspended']).toContain((await poll).body.cause);
    await service.get(EventLog).rebuild(id);
    for (const api of [admin, ann]) expect((await api.request('GET', '/v1/me')).body).toMatchObject(refusal);
    for (const { body } of [await exchange(), await stranger.request('POST', `/v1/tenants/${id}/device-codes`)])
      expect(body).toMatchObject({ status: 401, cause: 'suspended', detail: expect.not.stringContaining('Unpaid') });
    await expect(person('bob', ['sre'])).rejects.toThrow('suspended');
    expect((await bystander.agent.at(other).decide('ls')).verdict).toBe('allow');

    expect(await inBrowser('DELETE', '/v1/sign-in')).toBe(204);
    await tenants().resume(id);
    expect(await inBrowser('GET', '/v1/me')).toBe(401);
    expect(await tenants().resume(id)).toMatchObject({ state: 'active' });
    for (const agent of agents) expect((await agent.decide('ls')).verdict).toBe('allow');
    expect([(await ann.request('GET', '/v1/me')).status, (await exchange()).status]).toEqual([200, 200]);
    const types = (await auditor.events()).map(({ type }) => type);
    expect(types.slice(types.indexOf('tenant.suspended')).slice(0, 4)).toEqual([
      'tenant.suspended',
      'approval.settled',
      'sign_in.ended',
      'tenant.resumed',
    ]);
    expect(await auditor.events('tenant.suspended')).toMatchObject([
      { actor: { type: 'operator' }, data: { reason: 'Unpaid' } },
    ]);
  });

  test('refuses a flood from memory, and still ends', async () => {
    const { id, agent } = await service.tenant();
    await tenants().suspend(id, 'Unpaid');
    expect((await ask(agent)).body).toMatchObject(refusal);
    const authenticator = service.get(Authenticator);
    const reads = vi.spyOn(authenticator, 'refresh');
    const flood = Array.from({ length: 500 }, () => authenticator.authenticate(agent.key!, '', true));
    for (const result of await Promise.allSettled(flood)) expect(result).toMatchObject({ reason: { status: 403 } });
    expect(reads.mock.calls.length).toBeLessThan(250);
    reads.mockRestore();

    await service.operator.at(other).client.tenants.resume(id);
    await eventually(async () => (await ask(agent)).status === 200);
  });

  test('stops a decision that has been made, and is waiting for its commit', async () => {
    const { id, agent } = await service.tenant();
    const commits = service.get(GroupCommit);
    const append = commits.append.bind(commits);
    vi.spyOn(commits, 'append').mockImplementationOnce(async (...entry) => {
      await service.operator.at(other).client.tenants.suspend(id, 'Unpaid');
      return append(...entry);
    });
    expect((await ask(agent)).body).toMatchObject(refusal);
    expect(await service.sql('select from decisions where tenant_id = $1', [id])).toEqual([]);
  });

  test('is no outage, also for an agent that still has offline decisions to upload', async () => {
    const { id, client, gateway, goOffline, offlineDecisions } = await cutOffAgent(service);
    await goOffline();
    expect(await client.decide(command('ls'))).toMatchObject({ offline: true });
    await tenants().suspend(id, 'Unpaid');
    gateway.state = 'up';
    await expect(client.guard(command('ls'))).rejects.toThrow('suspended this tenant: Unpaid');
    gateway.state = 'reset';
    await expect(client.guard(command('ls'))).rejects.toMatchObject({ kind: 'failed' });

    await tenants().resume(id);
    gateway.state = 'up';
    await client.offline.sync();
    expect(await offlineDecisions()).toHaveLength(1);
  });
});

describe('limits', () => {
  test('on rates hold on a replica that had the key in memory, for that tenant alone, until they are lifted', async () => {
    const [{ id, agent, admin }, bystander] = [await service.tenant(), await service.tenant()];
    const burst = (api: Api) => Promise.all(Array.from({ length: 8 }, () => ask(api.at(other))));
    const refusals = async (api: Api) => (await burst(api)).filter(({ status }) => status === 429);
    const isLimitedBy = (rule: string) =>
      eventually(async () => (await refusals(agent)).some(({ body }) => body.detail === rule));
    expect(await refusals(agent)).toEqual([]);

    await tenants().limit(id, { key_rate: 2 });
    await isLimitedBy('This key may make 2 requests a second.');
    await tenants().limit(id, { key_rate: null, tenant_rate: 3 });
    await isLimitedBy('This tenant may make 3 requests a second.');
    expect(await refusals(bystander.agent)).toEqual([]);

    expect((await tenants().limit(id, { tenant_rate: null })).limits).toEqual({});
    await eventually(async () => (await refusals(agent)).length === 0);
    expect(await admin.client.limits()).toMatchObject({ tenant_rate: 40_000, key_rate: 20_000, max_keys: null });
    for (const limits of [{ key_rate: 0 }, { key_rate: 1.5 }, { rate: 1 }])
      expect((await service.operator.request('PATCH', `/v1/tenants/${id}/limits`, limits)).status).toBe(400);
  });

  test('on fleets and keys count those that work, and never keep the operator from letting a tenant back in', async () => {
    const { id, admin, agent, key } = await service.tenant();
    const limited = await gatehouse(['tenants', 'limit', id, '--max-fleets', '2', '--max-keys', '4'], {
      as: service.operator,
    });
    expect(limited.stdout).toContain('max_keys=4');
    await service.get(EventLog).rebuild(id);

    await admin.client.fleets.create('web');
    await expect(admin.client.fleets.create('lab')).rejects.toThrow('limit on fleets is 2');
    await admin.client.fleets.close('web');
    await admin.client.fleets.create('lab');
    await expect(key({ role: 'agent' })).rejects.toThrow('limit on keys is 4');
    await admin.client.keys.revoke(agent.id!);
    await key({ role: 'agent' });
    await tenants().recover(id);
    expect(await admin.client.limits()).toMatchObject({ max_fleets: 2, fleets: 2, max_keys: 4, keys: 5 });
  });
});
