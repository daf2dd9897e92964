/** The events of things that come and go. They happen in a fleet that is then closed, so no recorded answer depends on them. */
import { eventually } from '../../support/programs.js';
import { createOidcProvider, Visitor } from '../../support/provider.js';
import { supergroupFrom } from '../../support/releases/mock-services.js';
import { signingKey } from '../../support/signing-key.js';
import { Api, type Tenant } from '../../support/tenant.js';

/** The first lasts only until its tenant is gone. The others need a log that is hours old, and a failover. */
export const neverRecorded = ['tenant.deleted', 'sink.retention_warned', 'log.events_lost'];

const fleet = 'closed';

export const recorded = ({ auditor }: Tenant, type: string) => eventually(async () => (await auditor.events(type))[0]);

async function peopleAndWorkloads({ id, admin }: Tenant) {
  const [provider, key] = [createOidcProvider(), await signingKey()];
  await provider.listen();
  const claims = { iss: 'https://ci.example.com', aud: 'gatehouse', sub: 'system:serviceaccount:ci:builder' };
  const rule = { name: 'ci', fleet, issuer: claims.iss, audience: claims.aud, claims: { sub: claims.sub } };
  const { redirect_uri } = await admin.ok('GET', '/v1/identity');
  await admin.ok('PUT', '/v1/identity', {
    sign_in: provider.client(redirect_uri, [{ group: 'sre', role: 'approver', fleet }]),
    workloads: [{ ...rule, jwks: { keys: [key.jwk] } }],
  });
  for (const subject_token of [await key.sign(claims), 'no token'])
    await new Api(admin.url).request('POST', `/v1/tenants/${id}/tokens`, { subject_token });

  // The second time she has lost her group, which refuses her and ends her access.
  for (const groups of [['sre'], []]) {
    provider.accounts.set('cy', { email: 'cy@example.com', email_verified: true, groups });
    const visitor = new Visitor(admin.url);
    const { pathname, search } = await visitor.visitProvider(id, 'cy');
    await visitor.comeBack(new URL(pathname + search, admin.url));
  }
  await admin.ok('PUT', '/v1/identity', {});
  provider.close();
}

async function channelsAndReports(tenant: Tenant, agent: Api, goneUrl: string) {
  const { admin, approver, publish } = tenant;
  const add = async (terms: object) => (await admin.ok('POST', '/v1/channels', { name: fleet, fleet, ...terms })).id;
  const telegram = { kind: 'telegram', bot_token: '2:test-only', approvers: { 7: 'bob' } };
  await admin.ok('POST', `/v1/channels/${await add({ ...telegram, chat_id: supergroupFrom })}/test`);
  await add({ ...telegram, chat_id: -98, groups: ['nobody'] });
  await publish('rules: [{ id: two, match: { command: "helm *" }, verdict: ask, approval: { count: 2 } }]', { fleet });
  await approver.answer(await agent.decide('helm list'), 'once');
  await recorded(tenant, 'notification.withheld');

  const webhook = await add({ kind: 'webhook', url: goneUrl });
  for (const step of ['test', 'enable']) await admin.ok('POST', `/v1/channels/${webhook}/${step}`);
  await agent.report(await agent.decide('rm -rf /'), 'ran');
  for (const type of ['alert_sent', 'alert_dropped']) await recorded(tenant, `notification.${type}`);
}

async function sinks({ admin }: Tenant, url: string) {
  const path = `/v1/sinks/${(await admin.ok('POST', '/v1/sinks', { kind: 'webhook', name: 'siem', url })).id}`;
  for (const change of [{ paused: true }, { name: 'renamed' }, { paused: false }])
    await admin.ok('PATCH', path, change);
  await admin.ok('DELETE', path);
}

/** No approval may be pending, since a suspension would deny it. */
export async function makePassingHistory(tenant: Tenant, operator: Api, goneUrl: string) {
  const { id, admin, key } = tenant;
  await operator.ok('PUT', `/v1/tenants/${id}/suspension`, { reason: 'Unpaid' });
  await operator.ok('DELETE', `/v1/tenants/${id}/suspension`);
  await operator.ok('PATCH', `/v1/tenants/${id}/limits`, { max_keys: 1000 });
  await operator.ok('POST', '/v1/root-keys');

  await admin.ok('POST', '/v1/fleets', { name: fleet });
  await admin.ok('PATCH', `/v1/fleets/${fleet}`, { labels: { tier: 'trial' } });
  const agent = await key({ role: 'agent', fleet });
  for (let guess = 0; guess < 5; guess++)
    await agent.request('POST', '/v1/pairings', { platform: 'discord', user_id: 'U9', code: 'WRONG' });
  await admin.ok('DELETE', '/v1/pairing-lockouts');
  await peopleAndWorkloads(tenant);
  await channelsAndReports(tenant, agent, goneUrl);
  await sinks(tenant, goneUrl);

  await admin.ok('DELETE', `/v1/fleets/${fleet}`);
  await agent.request('GET', '/v1/me');
  await recorded(tenant, 'key.refused');
}
