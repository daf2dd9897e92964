/** Who counts as a second person, and what `separation_of_duties` adds. */
import { expect, test } from 'vitest';
import { loopback } from '../../support/mocks/mock-server.js';
import { useProvider, Visitor } from '../../support/provider.js';
import { useService } from '../../support/service.js';
import { withSignIn } from '../../support/single-sign-on.js';
import { Api } from '../../support/tenant.js';

const provider = useProvider();
const service = useService({ env: loopback });

const twoPeople = 'rules: [{ id: prod, match: { command: "helm *" }, verdict: ask, approval: { count: 2 } }]';
const noSelfApproval = 'approvals: { allow_self_approval: false }';

async function company(separation_of_duties: boolean, policy = twoPeople) {
  const tenant = await withSignIn(await service.tenant(), provider, { separation_of_duties });
  await tenant.publish(policy);
  const grants = async () => (await tenant.admin.ok('GET', '/v1/grants')).items.map(({ text }) => text);
  return { ...tenant, grants };
}

async function issue(by: Api, name: string, role = 'approver', more = {}) {
  const { key, id } = await by.ok('POST', '/v1/keys', { name, role, ...more });
  return new Api(service.url, key, id);
}

test.each([false, true])("with separation %s, what a fleet's admin may do", async (separated) => {
  const { person, agent, admin } = await company(separated);
  const lead = await person('lead', ['web-leads']);
  const status = async (path: string, body: object) => (await lead.request('POST', path, body)).status;
  const key = (terms: object) => status('/v1/keys', { name: 'x', ...terms });
  const { id } = await (await issue(lead, 'bot', 'agent')).decide('ls');

  expect([
    await key({ role: 'approver' }),
    await key({ role: 'admin' }),
    await key({ role: 'agent', env_type: 'docker' }),
  ]).toEqual(Array(3).fill(separated ? 403 : 201));
  expect((await status('/v1/erasures', { decision_id: id })) === 403).toBe(separated);
  const chat = { kind: 'telegram', name: 'x', chat_id: 1, bot_token: '1:aaaaaaaa', approvers: { 1: 'me' } };
  expect((await status('/v1/channels', chat)) === 403).toBe(separated);

  expect(await key({ role: 'auditor', groups: ['sre'] })).toBe(403);
  expect(
    await status('/v1/channels', { kind: 'webhook', name: 'x', url: 'https://example.com', groups: ['sre'] }),
  ).toBe(403);
  expect(await key({ role: 'auditor' })).toBe(201);
  expect(
    (await admin.request('POST', '/v1/erasures', { decision_id: (await agent.decide('ls')).id })).status,
  ).toBeLessThan(300);
});

test.each([false, true])('with separation %s, keys of one issuer', async (separated) => {
  const { person, agent, admin, approver } = await company(separated);
  const [boss, chief] = [await person('boss', ['security']), await person('chief', ['security'])];
  const deputy = await issue(boss, 'deputy', 'admin');
  const areTwo = async (one: Api, other: Api) => {
    const asked = await agent.decide('helm list');
    await one.answer(asked, 'once');
    return (await other.answer(asked, 'once')).body.status === 'approved';
  };
  const onePerson = [
    [admin, approver],
    [approver, await issue(admin, 'puppet')],
    [boss, await issue(boss, 'puppet')],
    [await issue(boss, 'left'), await issue(deputy, 'right')],
    [await issue(await issue(admin, 'second', 'admin'), 'far'), admin],
  ];
  for (const [one, other] of onePerson) expect(await areTwo(one, other)).toBe(!separated);
  expect(await areTwo(await issue(boss, 'ann'), await issue(chief, 'bob'))).toBe(true);
  expect(
    await areTwo(
      await issue(await issue(admin, 'x', 'admin'), 'ann'),
      await issue(await issue(admin, 'y', 'admin'), 'bob'),
    ),
  ).toBe(true);
});

test.each([false, true])("with separation %s, whoever issued an agent's key", async (separated) => {
  const { admin, approver } = await company(separated, noSelfApproval);
  const lead = await issue(admin, 'lead', 'admin', { fleet: 'web' });
  const bot = await issue(lead, 'bot', 'agent', { owner: 'somebody else' });
  expect((await lead.answer(await bot.decide('rm -r /srv/x'), 'once')).status).toBe(separated ? 403 : 200);
  expect((await approver.answer(await bot.decide('rm -r /srv/y'), 'once')).status).toBe(200);
});

test('a person who signs in is known by their subject, and under any name that they have had', async () => {
  const { person, admin } = await company(false, `${noSelfApproval}\n${twoPeople}`);
  const dev = await person('dev', ['sre', 'engineering']);
  const asked = await new Api(service.url, (await dev.ok('POST', '/v1/me/agents', { machine: 'm' })).key).decide(
    'helm list',
  );
  const answer = async (api: Promise<Api>) => (await (await api).answer(asked, 'once')).body;

  expect((await answer(person('dev', ['sre', 'engineering'], { email: 'alias@example.com' }))).detail).toContain(
    'requester',
  );
  expect((await answer(issue(admin, 'ann@example.com'))).status).toBe('pending');
  await person('ann', ['sre']);
  expect((await answer(person('ann', ['sre'], { email: 'ann.lee@example.com' }))).detail).toContain('counts once');
  expect((await answer(issue(admin, 'Ann.Lee@example.com'))).detail).toContain('counts once');
  expect((await answer(person('bob', ['sre']))).status).toBe('approved');
});

test("nobody's unverified names make two other people one", async () => {
  const { person, admin, agent } = await company(false);
  await person('mal', ['engineering'], {
    email: 'ann@example.com',
    email_verified: false,
    preferred_username: 'bob@example.com',
  });
  const asked = await agent.decide('helm list');
  await (await issue(admin, 'ann@example.com')).answer(asked, 'once');
  expect((await (await issue(admin, 'bob@example.com')).answer(asked, 'once')).body.status).toBe('approved');
});

test('with separation, what a leaver gave under their name ends when the provider takes their last role', async () => {
  const { id, person, account, admin, agent, grants } = await company(true);
  const key = await issue(admin, 'ann@example.com');
  await person('ann', ['sre']);
  await key.answer(await agent.decide('rm -r /srv/a'), 'always');
  await admin.ok('DELETE', `/v1/keys/${key.id}`);
  expect(await grants()).toHaveLength(1);
  account('ann', []);
  await new Visitor(service.url).signIn(id, 'ann');
  expect(await grants()).toEqual([]);
});

test('with separation, no grant stands of somebody who left while the request waited', async () => {
  const { person, admin, agent, grants } = await company(true);
  const [asked, ann] = [await agent.decide('helm list'), await issue(admin, 'ann')];
  await ann.answer(asked, 'always');
  await admin.ok('DELETE', `/v1/keys/${ann.id}`);
  expect((await (await person('bob', ['sre'])).answer(asked, 'always')).body.status).toBe('approved');
  expect(await grants()).toEqual([]);
});

test("without separation, a signed-in leaver's grants are marked, and an admin can end them", async () => {
  const { person, admin, agent, approver, grants } = await company(false);
  const ann = await person('ann', ['sre']);
  await ann.answer(await agent.decide('rm -r /srv/a'), 'always');
  await approver.answer(await agent.decide('rm -r /srv/b'), 'always');
  const path = `/v1/people/${(await ann.ok('GET', '/v1/me')).key.person_id}`;
  await admin.ok('DELETE', path);
  expect((await admin.ok('GET', '/v1/grants')).items.map((grant) => 'owner_revoked_at' in grant)).toEqual([
    true,
    false,
  ]);
  expect([await admin.ok('DELETE', `${path}/grants`), await grants()]).toEqual([{ revoked: 1 }, ['rm -r /srv/b']]);
});

test.each([false, true])("with separation %s, a leaver's grants", async (separated) => {
  const { person, admin, agent, grants, auditor } = await company(separated);
  const give = async (name: string, ...approvers: Api[]) => {
    const asked = await agent.decide(approvers.length > 1 ? `helm ${name}` : `rm -r /srv/${name}`);
    for (const approver of approvers) await approver.answer(asked, 'always');
  };
  const [rotated, leaver] = [await issue(admin, 'rotated'), await issue(admin, 'leaver')];
  const [ended, moved, stays] = [
    await person('ended', ['sre']),
    await person('moved', ['sre', 'audit']),
    await person('stays', ['sre']),
  ];
  for (const [name, approver] of Object.entries({ rotated, leaver, ended, moved, stays })) await give(name, approver);
  await give('pair', ended, stays);
  await give('brief', await issue(admin, 'brief', 'approver', { expires_at: service.clock.in('1m') }));

  await issue(admin, 'rotated');
  for (const { id } of [rotated, leaver]) await admin.ok('DELETE', `/v1/keys/${id}`);
  await admin.ok('DELETE', `/v1/people/${(await ended.ok('GET', '/v1/me')).key.person_id}`);
  await person('moved', ['audit']);
  await stays.ok('DELETE', '/v1/sign-in');
  await service.clock.advance('61s');
  expect(await grants()).toEqual(
    separated ? ['rm -r /srv/rotated', 'rm -r /srv/stays'] : expect.objectContaining({ length: 7 }),
  );

  await service.clock.advance('15d');
  expect(await grants()).toHaveLength(separated ? 1 : 7);
  await admin.ok('PUT', '/v1/identity', { ...(await admin.ok('GET', '/v1/identity')), separation_of_duties: true });
  expect(await grants()).toEqual(['rm -r /srv/rotated']);
  expect((await auditor.events('grant.revoked'))[0].data.cause).toBe('access_ended');
});
