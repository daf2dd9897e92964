/** What the API and the CLI say that a grant covers, and that a revocation leaves. */
import { expect, test } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { describeEachStore } from '../support/service.js';
import type { Api } from '../support/tenant.js';

const cli = async ({ url, key }: Api, ...args: string[]) => {
  const { stdout, stderr } = await gatehouse(args, { env: { GATEHOUSE_URL: url, GATEHOUSE_KEY: key } });
  return stdout + stderr;
};
const grantsAt = async (api: Api, path = '/v1/grants') => (await api.ok('GET', path)).items;

describeEachStore('what is covered and what is left', (service) => {
  test.each([
    ['cd /srv/prod && rm -rf ./data', { text: 'rm -rf ./data', cwd: '/srv/prod' }],
    ['ssh prod rm -rf ./data', { within: 'ssh prod rm -rf ./data', remote: true }],
    ["timeout 5 ssh prod 'cd /app; rm -rf x'", { cwd: '/app', within: expect.stringContaining('ssh prod') }],
    ['rm -rf "$X"/a', { cwd: '/ws' }],
  ])('an approval and its grant give the place of %s', async (command, extent) => {
    const { agent, approver } = await service.tenant();
    const asked = await agent.decide({ kind: 'command', command, cwd: '/ws' });
    const [cover] = (await approver.answer(asked, 'always')).body.covers;
    expect(cover).toMatchObject(extent);
    expect((await grantsAt(approver))[0]).toMatchObject({ cwd: null, ...cover });
  });

  test('an exact grant whose decision was erased still reads as exact', async () => {
    const { agent, approver, admin } = await service.tenant();
    const asked = await agent.decide('rm -r private');
    await approver.answer(asked, 'always');
    await admin.ok('POST', '/v1/erasures', { decision_id: asked.id, reason: 'a private name' });
    const said = await cli(approver, 'grants');
    expect(said).toContain('One exact action whose record was erased');
    expect(said).not.toContain('private');
  });

  test('a repeated answer or revocation gets the first reply, and spaces are no comment', async () => {
    const { agent, approver } = await service.tenant();
    const { approval } = await agent.decide('rm -r a');
    const twice = async (method: string, path: string, body?: object) => {
      const send = () => approver.request(method, path, body, { 'idempotency-key': method });
      return (await Promise.all([send(), send()])).map(({ status }) => status);
    };
    const answer = { choice: 'always', expires_in: 3600, comment: ' \t' };
    expect(await twice('POST', `/v1/approvals/${approval.id}/answer`, answer)).toEqual([200, 200]);
    const [grant, ...others] = await grantsAt(approver);
    expect(others).toEqual([]);
    expect(Date.parse(grant.expires_at) - Date.parse(grant.created_at)).toBeCloseTo(3600_000, -5);
    expect(await approver.ok('GET', `/v1/approvals/${approval.id}`)).toMatchObject({
      comment: null,
      grant_expires_at: grant.expires_at,
    });
    expect(await twice('DELETE', `/v1/grants/${grant.id}`)).toEqual([204, 204]);
  });

  test('grants overlap only where one allows what the other does', async () => {
    const { agent, approver, admin, publish, key } = await service.tenant();
    await publish('approvals: { ask: ["make *", "just *"] }');
    for (const [command, scope] of [
      ['make a', 'exact'],
      ['just a', 'exact'],
      ['make b', 'rule'],
    ])
      await approver.answer(await agent.decide(command), 'always', { scope });
    const [make, just, wide] = (await grantsAt(approver)).map(({ id }) => id);
    const overlaps = async (id: string) =>
      (await grantsAt(approver, `/v1/grants/${id}/overlaps`)).map((each) => each.id);
    expect([await overlaps(make), await overlaps(just), await overlaps(wide)]).toEqual([[wide], [], [make]]);
    expect(await cli(approver, 'grants', 'revoke', make)).toContain('stays allowed, by another grant');
    expect((await agent.decide('make a')).verdict).toBe('allow');

    await admin.ok('POST', '/v1/fleets', { name: 'web' });
    const outsider = await key({ role: 'approver', fleet: 'web' });
    expect((await outsider.request('GET', `/v1/grants/${wide}/overlaps`)).status).toBe(404);
  });

  test('revoking a pairing names what still admits the person, and a lockout can be lifted', async () => {
    const { agent, admin, publish, key } = await service.tenant();
    const redeem = (code: string) => agent.request('POST', '/v1/pairings', { code, platform: 'slack', user_id: 'U1' });
    const pair = async (fleet?: string) => redeem((await admin.ok('POST', '/v1/pairing-codes', { fleet })).code);
    for (let guess = 0; guess < 5; guess++) await redeem('wrong');
    expect((await pair()).status).toBe(429);
    const confined = await key({ role: 'admin', fleet: 'default' });
    expect((await confined.ok('GET', '/v1/pairing-lockouts')).items).toMatchObject([{ platform: 'slack' }]);
    expect((await confined.request('DELETE', '/v1/pairing-lockouts')).status).toBe(403);
    expect(await cli(admin, 'pair', 'unlock', 'Slack')).toContain('Pairing is not locked');

    await pair();
    const { id } = (await pair('default')).body;
    expect(await admin.ok('GET', `/v1/senders/slack/U1?without=${id}`)).toEqual({ paired_with: [null], listed_in: [] });
    await admin.ok('POST', '/v1/fleets', { name: 'web' });
    const outsider = await key({ role: 'admin', fleet: 'web' });
    expect((await outsider.ok('GET', '/v1/senders/slack/U1')).paired_with).toEqual([null]);
    await publish('gateway: { allowed_users: { slack: ["U1"] } }');
    expect(await cli(confined, 'pair', 'revoke', 'slack', 'U1')).toContain(
      'another pairing admits them to every fleet, and the policy lists them for default.',
    );
  });

  test("a freeze's author and reason reach its fleet's approver, and no other's", async () => {
    const { admin, key } = await service.tenant();
    await admin.ok('POST', '/v1/fleets', { name: 'web' });
    expect((await admin.ok('PUT', '/v1/fleets/web/freeze', { reason: '  ' })).freeze.reason).toBeNull();
    await admin.ok('PUT', '/v1/fleets/default/freeze', { reason: 'incident' });
    const said = await cli(await key({ role: 'approver', fleet: 'default' }), 'approvals', 'list');
    expect(said).toMatch(/default was frozen by admin.*incident/);
    expect(said).not.toContain('web');
  });
});
