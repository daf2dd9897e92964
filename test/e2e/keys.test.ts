import { describe, expect, test } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { eventually } from '../support/programs.js';
import { useService } from '../support/service.js';
import { Api, requestFor } from '../support/tenant.js';

const ask = (agent: Api, headers = {}) => agent.request('POST', '/v1/decisions', requestFor('ls'), headers);

describe('keys', () => {
  const service = useService({ env: { GATEHOUSE_TRUSTED_PROXIES: '127.0.0.1, 10.0.0.0/8' } });

  const from = (address: string) => ({ 'x-forwarded-for': address });
  const statuses = async (times: number, send: (n: number) => Promise<{ status: number }>) =>
    new Set((await Promise.all(Array.from({ length: times }, (_, n) => send(n)))).map(({ status }) => status));

  test("a fleet's admin issues and revokes only that fleet's keys", async () => {
    const { admin, agent, key } = await service.tenant();
    await admin.ok('POST', '/v1/fleets', { name: 'web' });
    const team = await key({ role: 'admin', fleet: 'web' });
    const own = await team.ok('POST', '/v1/keys', { name: 'a', role: 'agent' });
    expect(own.fleet).toBe('web');
    expect((await team.request('POST', '/v1/keys', { name: 'a', role: 'agent', fleet: 'default' })).status).toBe(403);
    expect((await team.request('DELETE', `/v1/keys/${agent.id}`)).status).toBe(404);
    expect((await team.request('DELETE', `/v1/keys/${own.id}`)).status).toBeLessThan(300);
    expect((await admin.request('POST', '/v1/keys', { name: 'a', role: 'agent', fleet: 'none' })).status).toBe(404);
  });

  test('a key that would already have expired is refused', async () => {
    const { admin } = await service.tenant();
    expect(
      await admin.request('POST', '/v1/keys', { name: 'a', role: 'agent', expires_at: '2020-01-01T00:00:00Z' }),
    ).toMatchObject({ status: 400, text: expect.stringContaining('already passed') });
  });

  test('the last admin key that works cannot be revoked', async () => {
    const { admin, key } = await service.tenant();
    const own = (await admin.ok('GET', '/v1/me')).key.id;
    await key({ role: 'admin', fleet: 'default' });
    await admin.ok('DELETE', `/v1/keys/${(await key({ role: 'admin' })).id}`);
    const brief = await key({ role: 'admin', expires_at: service.clock.in('1m') });
    await service.clock.advance('1m');
    expect((await brief.request('GET', '/v1/me')).status).toBe(401);
    expect(await admin.request('DELETE', `/v1/keys/${own}`)).toMatchObject({
      status: 409,
      text: expect.stringContaining('last admin key'),
    });
    await key({ role: 'admin' });
    await admin.ok('DELETE', `/v1/keys/${own}`);
  });

  test('a revoked, an expired and an unknown key each leave one trace, however often they are tried', async () => {
    const { admin, agent, key } = await service.tenant();
    const brief = await key({ role: 'agent', name: 'brief', expires_at: service.clock.in('1m') });
    await agent.decide('ls');
    await admin.ok('DELETE', `/v1/keys/${agent.id}`);
    await service.clock.advance('1m');
    expect((await ask(brief, from('203.0.113.7'))).status).toBe(401);
    const forged = (n: number) => new Api(agent.url, `${agent.key!.slice(0, -8)}AAAAAAA${n}`);
    for (let n = 0; n < 5; n++)
      for (const each of [agent, brief, forged(n)]) expect((await ask(each, from('203.0.113.7'))).status).toBe(401);

    await eventually(async () => (await admin.events('key.refused')).length >= 3);
    const address = '203.0.113.7';
    expect((await admin.events('key.refused')).map(({ data }) => data)).toEqual([
      { cause: 'expired', key_id: brief.id, name: 'brief', fleet: 'default', address },
      { cause: 'revoked', key_id: agent.id, name: 'agent', fleet: 'default', address },
      { cause: 'unknown', fleet: null, address },
    ]);
    const refused = (await admin.ok('GET', '/v1/keys')).items.filter(({ refused_at }) => refused_at);
    expect(refused.map(({ name }) => name)).toEqual(['agent', 'brief']);
    const { stdout } = await gatehouse(['keys'], { env: { GATEHOUSE_URL: admin.url, GATEHOUSE_KEY: admin.key } });
    expect(stdout).toContain(refused[0].refused_at);
  });

  test.each(['/v1/tenants', '/v1/me'])("guesses at the operator's key on %s are limited by address", async (path) => {
    const { url, operator } = service;
    const network = `2001:db8:${path.length}:1`;
    const guess = (n: number) => new Api(url, `guess-${n}`).request('GET', path, undefined, from(`${network}::${n}`));
    expect(await statuses(60, guess)).toEqual(new Set([401, 429]));
    // While the limit holds, the right key must look no different.
    await eventually(async () => {
      const guesses = statuses(30, guess);
      const { status } = await operator.request('GET', path, undefined, from(`${network}::1`));
      return (await guesses) && status === 429;
    });
    expect((await operator.request('GET', '/v1/tenants', undefined, from('203.0.113.9'))).status).toBe(200);
  });

  test('chat callbacks are limited by address and tenant', async () => {
    const [{ id }, other] = [await service.tenant(), await service.tenant()];
    const send = (tenant: string, address: string) =>
      new Api(service.url).request('POST', `/v1/callbacks/slack/${tenant}`, '{}', from(address));
    await eventually(async () => (await statuses(150, () => send(id, '203.0.113.10'))).has(429));
    expect([(await send(id, '203.0.113.11')).status, (await send(other.id, '203.0.113.10')).status]).toEqual([
      401, 401,
    ]);
  });
});

describe('with no trusted proxy', () => {
  const service = useService();

  test('a caller cannot choose its own address', async () => {
    const { admin, agent } = await service.tenant();
    await admin.ok('DELETE', `/v1/keys/${agent.id}`);
    await ask(agent, { 'x-forwarded-for': '203.0.113.7' });
    expect((await eventually(async () => (await admin.events('key.refused'))[0])).data.address).toBe('127.0.0.1');
  });
});
