/** People sign in through a real provider. */
import { decodeJwt } from 'jose';
import { expect, test } from 'vitest';
import { loopback } from '../../support/mocks/mock-server.js';
import { useProvider, Visitor } from '../../support/provider.js';
import { useService } from '../../support/service.js';
import { signedWithSecret, signingKey, unsigned } from '../../support/signing-key.js';
import { usualRoles, withSignIn } from '../../support/single-sign-on.js';
import { Api } from '../../support/tenant.js';

const provider = useProvider();
const service = useService({ env: loopback });
const company = async (more?: object) => withSignIn(await service.tenant(), provider, more);
const status = async (api: Api, path = '/v1/me') => (await api.request('GET', path)).status;

test('groups give every role that a person has where they sign in', async () => {
  const { person, auditor } = await company();
  const ann = await person('ann', ['SRE', 'audit', 'web-leads', 'golf']);
  expect(await ann.ok('GET', '/v1/me')).toMatchObject({
    key: { name: 'ann@example.com', roles: ['approver', 'auditor'], fleet: null },
    person: { fleets: [null, 'web'], agent_fleets: [] },
  });
  const statuses = (api: Api) =>
    Promise.all(['/v1/approvals', '/v1/events', '/v1/channels'].map((path) => status(api, path)));
  expect(await statuses(ann)).toEqual([200, 200, 403]);

  const inWeb = await person('ann', ['SRE', 'audit', 'web-leads'], { query: '?fleet=web' });
  expect((await inWeb.ok('GET', '/v1/me')).key).toMatchObject({ role: 'admin', fleet: 'web' });
  expect([await status(inWeb, '/v1/channels'), await status(inWeb, '/v1/identity')]).toEqual([200, 403]);
  expect(await auditor.events('person.signed_in')).toMatchObject([
    { actor: { id: 'ann@example.com' }, data: { issuer: provider.url, subject: 'ann', fleet: null } },
    { data: { fleet: 'web' } },
  ]);
  expect((await auditor.ok('GET', '/v1/keys')).items.map(({ name }) => name)).not.toContain('ann@example.com');
});

test('a person is their subject, whatever address they have or claim', async () => {
  const { person, auditor } = await company();
  const idOf = async (visitor: Visitor) => (await visitor.ok('GET', '/v1/me')).key;
  const ann = await idOf(await person('ann', ['sre']));
  const impostor = await idOf(await person('eve', ['sre'], { email: 'ann@example.com' }));
  const unverified = await idOf(await person('mal', ['sre'], { email: 'boss@example.com', email_verified: false }));
  const chosen = await idOf(
    await person('max', ['sre'], { preferred_username: 'boss@example.com', email_verified: false }),
  );
  const married = await idOf(await person('ann', ['sre'], { email: 'ann.lee@example.com' }));

  expect(impostor.name).toBe(`ann@example.com (${impostor.person_id.slice(0, 8)})`);
  expect([unverified.name, chosen.name]).toEqual(['mal', '(unverified) boss@example.com']);
  expect(married).toMatchObject({ person_id: ann.person_id, name: 'ann.lee@example.com' });
  expect((await auditor.ok('GET', '/v1/people')).items.map(({ subject }) => subject)).toEqual([
    'ann',
    'eve',
    'mal',
    'max',
  ]);
});

test('a sign-in is short, and ends at sign-out or when an admin ends it', async () => {
  const { person, admin } = await company();
  const [ann, bob, cy, di] = [
    await person('ann', ['sre']),
    await person('bob', ['sre']),
    await person('cy', ['sre']),
    await person('di', ['sre']),
  ];
  const stolen = ann.copy();
  await ann.ok('DELETE', '/v1/sign-in');
  const { items } = await admin.ok('GET', '/v1/people');
  await admin.ok('DELETE', `/v1/people/${items[1].id}`);
  await admin.ok('DELETE', `/v1/keys/${items[2].sign_ins[0].id}`);
  expect(await Promise.all([stolen, bob, cy, di].map((each) => status(each)))).toEqual([401, 401, 401, 200]);

  await service.clock.advance('8h');
  expect((await di.request('GET', '/v1/me')).body.detail).toContain('sign-in has expired');
  await service.clock.reset();
});

test.each<[string, string, (claims: any, secret: string) => Promise<string> | string]>([
  ['audience', 'another audience', (claims) => provider.key.sign({ ...claims, aud: 'another-app' })],
  ['issuer', 'another issuer', (claims) => provider.key.sign({ ...claims, iss: 'https://login.example.net' })],
  ['time', 'its end passed', (claims) => provider.key.sign({ ...claims, exp: claims.iat - 5 })],
  ['time', 'its start ahead', (claims) => provider.key.sign({ ...claims, nbf: claims.iat + 3600 })],
  ['stale', "another attempt's nonce", (claims) => provider.key.sign({ ...claims, nonce: 'other' })],
  ['algorithm', 'no signature', unsigned],
  ['algorithm', 'the client secret as its key', signedWithSecret],
  ['signature', 'a forged signature', async (claims) => (await signingKey()).sign(claims, { kid: provider.key.kid })],
  ['unknown_key', 'a key that is not published', async (claims) => (await signingKey()).sign(claims)],
])('is refused for its %s: an ID token with %s', async (cause, _, forge) => {
  const { id, account, sign_in, auditor } = await company();
  account('ann', ['security']);
  provider.tamper = async (token) => forge(decodeJwt(token), sign_in.client_secret);
  const ann = new Visitor(service.url);
  expect([await ann.signIn(id, 'ann'), await status(ann)]).toEqual([cause, 401]);
  expect(await auditor.events('sign_in.refused')).toMatchObject([{ data: { cause } }]);
});

test('a code works once, in the browser that asked for it, for its own tenant, and not for long', async () => {
  const [{ id, account }, other] = [await company(), await company()];
  account('ann', ['security']);
  const ann = new Visitor(service.url);
  const callback = await ann.visitProvider(id, 'ann');
  const [thief, victim] = [ann.copy(), new Visitor(service.url)];
  await victim.visitProvider(id, 'ann');

  expect(await new Visitor(service.url).comeBack(callback)).toBe('stale');
  expect(await victim.comeBack(callback)).toBe('stale');
  expect(await ann.copy().comeBack(new URL(callback.href.replace(id, other.id)))).toBe('stale');
  expect(await ann.comeBack(callback)).toBeNull();
  expect([await thief.comeBack(callback), await status(thief), await status(victim)]).toEqual(['stale', 401, 401]);

  const slow = new Visitor(service.url);
  const late = await slow.visitProvider(id, 'ann');
  await service.clock.advance('11m');
  expect(await slow.comeBack(late)).toBe('stale');
  await service.clock.reset();
});

test('follows a rotated key, and refuses the retired one', async () => {
  const { id, person } = await company();
  await person('ann', ['sre']);
  const retired = provider.key;
  await provider.rotateKey();
  await service.clock.advance('2s');
  await person('ann', ['sre']);
  provider.tamper = (token) => retired.sign(decodeJwt(token));
  expect(await new Visitor(service.url).signIn(id, 'ann')).toBe('unknown_key');
  await service.clock.reset();
});

test('says why somebody is turned away, and keys work while the provider is down', async () => {
  const { id, account, admin, sign_in } = await company();
  const attempt = (name: string, query?: string) => new Visitor(service.url).signIn(id, name, query);
  account('guest', ['golf']);
  account('busy', undefined, { hasgroups: true });
  account('lead', ['web-leads']);
  expect(await attempt('guest')).toBe('no_role');
  expect(await attempt('busy')).toBe('too_many_groups');
  expect(await attempt('lead', '?fleet=default')).toBe('no_role_in_fleet');
  account('boss', ['security']);
  expect(await attempt('boss', '?fleet=nowhere')).toBe('no_role_in_fleet');
  expect(await attempt('nobody')).toBe('declined');
  expect(await new Visitor(service.url).signIn((await service.tenant()).id, 'lead')).toBe('not_set_up');

  const lead = new Visitor(service.url);
  const callback = await lead.visitProvider(id, 'lead');
  provider.isDown = true;
  expect(await lead.comeBack(callback)).toBe('unreachable');
  expect((await admin.ok('POST', '/v1/identity/tests')).items).toMatchObject([
    { error: expect.stringContaining('could not be reached') },
  ]);
  provider.isDown = false;

  await admin.ok('PUT', '/v1/identity', { sign_in: { ...sign_in, client_secret: 'mistyped' } });
  expect(await attempt('lead')).toBe('client');
});

test.each(['//evil.example', '/\\evil.example', 'https://evil.example'])('does not go on to %s', async (next) => {
  const { id } = await company();
  expect(await status(new Api(service.url), `/v1/tenants/${id}/sign-in?next=${encodeURIComponent(next)}`)).toBe(400);
});

test('a stranger cannot fill the log, and what is left out is counted', async () => {
  const { id, auditor } = await company();
  const knock = () =>
    new Visitor(service.url).follow(new URL(`/v1/tenants/${id}/sign-in/callback?code=x`, service.url));
  for (let attempt = 0; attempt < 40; attempt++) await knock();
  expect(await auditor.events('sign_in.refused')).toHaveLength(3);
  await service.clock.advance('21m');
  await knock();
  expect((await auditor.events('sign_in.refused')).at(-1).data).toMatchObject({ omitted: 37 });
  await service.clock.reset();
});

test("a developer's own agent has a key for as long as they go on signing in", async () => {
  const { person, admin } = await company();
  const dev = await person('dev', ['engineering']);
  expect((await dev.request('POST', '/v1/me/agents', { machine: 'x', fleet: 'default' })).status).toBe(403);
  expect((await (await person('ann', ['sre'])).request('POST', '/v1/me/agents', { machine: 'x' })).status).toBe(403);
  expect((await dev.request('POST', '/v1/decisions', {})).status).toBe(403);

  const issued = await dev.ok('POST', '/v1/me/agents', { machine: 'laptop' });
  expect(issued).toMatchObject({
    name: 'dev@example.com/laptop',
    owner: 'dev@example.com',
    fleet: 'web',
    env_type: 'local',
  });
  const agent = new Api(service.url, issued.key);
  await agent.decide('ls');
  expect((await (await person('other', ['engineering'])).request('DELETE', `/v1/me/agents/${issued.id}`)).status).toBe(
    404,
  );

  await service.clock.advance('15d');
  await expect(agent.decide('ls')).rejects.toThrow('must sign in again');
  await person('dev', ['engineering']);
  expect((await agent.decide('ls')).verdict).toBe('allow');

  await service.restart({ rebuild: true });
  expect((await agent.decide('ls')).verdict).toBe('allow');
  await admin.ok('DELETE', `/v1/people/${issued.person_id}`);
  await person('dev', ['engineering']);
  await expect(agent.decide('ls')).rejects.toThrow('revoked');
  await service.clock.reset();
});

test("a shorter access_ttl holds from a developer's next sign-in, also for a key that a replica has cached", async () => {
  const { person, admin, sign_in } = await company();
  const agent = new Api(
    service.url,
    (await (await person('dev', ['engineering'])).ok('POST', '/v1/me/agents', { machine: 'm' })).key,
  );
  await agent.decide('ls');
  await admin.ok('PUT', '/v1/identity', { sign_in: { ...sign_in, access_ttl: '1d' } });
  await person('dev', ['engineering']);
  await service.clock.advance('23h');
  await agent.decide('ls');
  await service.clock.advance('2h');
  await expect(agent.decide('ls')).rejects.toThrow('expired');
  await service.clock.reset();
});

test('whoever loses a group, or whose group loses its role, loses what they held by it', async () => {
  const { id, person, account, admin, sign_in } = await company();
  const withAgent = async (name: string, groups: string[]) => {
    const visitor = await person(name, groups);
    return [visitor, new Api(service.url, (await visitor.ok('POST', '/v1/me/agents', { machine: 'm' })).key)];
  };
  const statuses = (apis: Api[]) => Promise.all(apis.map((api) => status(api)));
  const [ann, bob, cy] = [
    await withAgent('ann', ['sre', 'engineering']),
    await withAgent('bob', ['engineering']),
    await withAgent('cy', ['audit', 'engineering']),
  ];

  account('ann', ['engineering']);
  expect(await new Visitor(service.url).signIn(id, 'ann', '?fleet=default')).toBe('no_role_in_fleet');
  expect(await statuses(ann)).toEqual([401, 200]);
  account('bob', []);
  expect(await new Visitor(service.url).signIn(id, 'bob')).toBe('no_role');
  expect(await statuses(bob)).toEqual([401, 401]);
  await admin.ok('PUT', '/v1/identity', { sign_in: { ...sign_in, roles: usualRoles.slice(0, -1) } });
  expect(await statuses(cy)).toEqual([200, 401]);
  await admin.ok('PUT', '/v1/identity', {});
  expect(await statuses(cy)).toEqual([401, 401]);
});

test('no change of the settings locks out the last admin', async () => {
  const { person, admin, sign_in } = await company();
  const boss = await person('boss', ['security']);
  for (const change of [
    {},
    { sign_in: { ...sign_in, roles: [] } },
    { sign_in: { ...sign_in, issuer: 'https://login.example.com' } },
  ])
    expect((await boss.request('PUT', '/v1/identity', change)).body.detail).toContain('your own admin role');
  const { key } = await admin.ok('GET', '/v1/me');
  expect((await boss.request('DELETE', `/v1/keys/${key.id}`)).body.detail).toContain('last admin key');

  await admin.ok('PUT', '/v1/identity', { sign_in: { ...sign_in, issuer: 'https://login.example.com' } });
  expect([await status(boss), await status(admin, '/v1/identity')]).toEqual([401, 200]);
});

test('the client secret is never read back, and is kept only for the same client', async () => {
  const { admin, auditor, sign_in, person } = await company();
  const { body, text, headers } = await admin.request('GET', '/v1/identity');
  const stored = JSON.stringify([text, await auditor.events(), await service.sql('select * from client_secrets')]);
  expect(stored).not.toContain(sign_in.client_secret);

  expect((await admin.ok('PUT', '/v1/identity', body)).revision).toBe(body.revision);
  await admin.ok('PUT', '/v1/identity', { ...body, separation_of_duties: true });
  const ann = await person('ann', ['sre']);
  const slashed = await admin.ok('PUT', '/v1/identity', { sign_in: { ...body.sign_in, issuer: `${provider.url}/` } });
  await person('ann', ['sre']);
  expect([slashed.sign_in.confidential, await status(ann)]).toEqual([true, 200]);
  expect((await auditor.ok('GET', '/v1/people')).items).toHaveLength(1);
  expect((await admin.request('PUT', '/v1/identity', body, { 'if-match': headers.get('etag')! })).status).toBe(412);
  const moved = await admin.ok('PUT', '/v1/identity', {
    sign_in: { ...body.sign_in, issuer: 'https://login.example.com' },
  });
  expect(moved.sign_in.confidential).toBe(false);
});

test("a terminal's code is confirmed once, by somebody who signed in, and its sign-in cannot renew itself", async () => {
  const [{ id, person, approver }, other] = [await company(), await company()];
  const { singleSignOn } = new Api(service.url).client;
  const { device_code, user_code } = await singleSignOn.deviceCode(id);
  const confirm = async (api: Api, code = user_code) =>
    (await api.request('POST', '/v1/me/devices', { user_code: code })).status;
  const ann = await person('ann', ['sre']);
  expect(await singleSignOn.poll(id, { device_code })).toEqual({ sign_in: null });
  expect([
    await confirm(approver),
    await confirm(await other.person('eve', ['sre']), user_code.slice(1)),
    await confirm(ann, 'AAAA'),
  ]).toEqual([403, 400, 400]);

  expect(await confirm(ann, ` ${user_code.toLowerCase().replaceAll('-', ' ')} `)).toBe(204);
  await expect(singleSignOn.poll(other.id, { device_code })).rejects.toMatchObject({ status: 401 });
  const terminal = new Api(service.url, (await singleSignOn.poll(id, { device_code })).sign_in!.key);
  const [inTerminal, inBrowser] = [(await terminal.ok('GET', '/v1/me')).key, (await ann.ok('GET', '/v1/me')).key];
  expect(inTerminal).toMatchObject({
    person_id: inBrowser.person_id,
    expires_at: inBrowser.expires_at,
    role: 'approver',
  });
  await expect(singleSignOn.poll(id, { device_code })).rejects.toThrow('already used');
  expect((await terminal.request('POST', '/v1/sign-in')).status).toBe(403);
  expect(await confirm(terminal, (await singleSignOn.deviceCode(id)).user_code)).toBe(403);
});
