/** Makes a release record every type of event, through its API. SQL only stands in for time passing and for a fault. */
import { exported } from '../../support/audit.js';
import type { Server } from '../../support/installation.js';
import type { createMockServer } from '../../support/mocks/mock-server.js';
import { eventually } from '../../support/programs.js';
import { answerEach, mined } from '../../support/suggestions.js';
import { Api, requestFor, type Tenant } from '../../support/tenant.js';
import { makePassingHistory, recorded } from './passing-history.js';
import { organisation, web } from './policies.js';

export type MockServer = ReturnType<typeof createMockServer>;

export const channelTokens = { slack: 'test-only-slack-token', telegram: '1:test-only-telegram-token' };
export const retried = { body: requestFor('make release'), headers: { 'idempotency-key': 'test-only-1' } };

const answered = async ({ approver }: Tenant, asked: Promise<any>, choice: string, more = {}) =>
  approver.ok('POST', `/v1/approvals/${(await asked).approval.id}/answer`, { choice, ...more });

async function accessAndPolicies(server: Server) {
  const tenant = await server.tenant('test-only');
  const { admin, agent, approver, auditor, key, publish } = tenant;
  for (const name of ['web', 'lab', 'cold', 'hooks']) await admin.ok('POST', '/v1/fleets', { name });
  const keys = {
    admin,
    agent,
    approver,
    auditor,
    'web admin': await key({ role: 'admin', name: 'web-admin', fleet: 'web' }),
    'web agent': await key({ role: 'agent', name: 'web-agent', fleet: 'web' }),
    'lab agent': await key({ role: 'agent', name: 'lab-agent', fleet: 'lab', expires_at: '2200-01-01T00:00:00Z' }),
    'cold agent': await key({ role: 'agent', name: 'cold-agent', fleet: 'cold' }),
    'docker agent': await key({ role: 'agent', name: 'ci', env_type: 'docker', unattended: true }),
    'revoked agent': await key({ role: 'agent', name: 'leaked' }),
    'other tenant': (await server.tenant('test-only-other')).admin,
  };
  await admin.ok('DELETE', `/v1/keys/${keys['revoked agent'].id}`);
  await admin.ok('PUT', '/v1/policy', organisation);
  await keys['web admin'].ok('PUT', '/v1/fleets/web/policy', web);

  await publish('approvals: { mode: smart }', { fleet: 'lab' });
  await keys['lab agent'].decide('rm -r ./stale');
  await publish('approvals: { timeout: 1 }', { fleet: 'lab' });
  await keys['lab agent'].decide('rm -r ./unanswered');
  await recorded(tenant, 'approval.settled');
  await admin.ok('POST', '/v1/policy/rollbacks', { fleet: 'lab', revision: 0 });

  await admin.ok('PUT', '/v1/fleets/web/freeze', {});
  await admin.ok('DELETE', '/v1/fleets/web/freeze');
  await keys['cold agent'].decide('rm -r ./frozen');
  await admin.ok('PUT', '/v1/fleets/cold/freeze', { reason: 'An incident' });
  await admin.ok('PUT', '/v1/retention', { days: 36_500 });

  const page = new Api(server.url);
  const cookie = (await auditor.request('POST', '/v1/sign-in')).headers.get('set-cookie')!.split(';')[0];
  const { csrf_token } = (await page.request('GET', '/v1/me', undefined, { cookie })).body;
  await page.request('DELETE', '/v1/sign-in', undefined, { cookie, 'x-csrf-token': csrf_token });
  return { tenant, keys };
}

async function pairings({ admin, agent }: Tenant) {
  const redeem = (user_id: string, code: string) =>
    agent.request('POST', '/v1/pairings', { platform: 'slack', user_id, code });
  for (const user of ['U1', 'U2']) await redeem(user, (await admin.ok('POST', '/v1/pairing-codes', {})).code);
  await redeem('U3', 'WRONG');
  await admin.ok('DELETE', '/v1/pairings/slack/U2');
}

async function endedExports(tenant: Tenant, { installation }: Server) {
  await exported(tenant.auditor, { format: 'csv' });
  await installation.sql(`update owed_jobs set due_at = now() where name = 'expire-export'`);
  await recorded(tenant, 'export.expired');
  await installation.sql('alter table export_chunks add constraint full_disk check (false) not valid');
  await tenant.auditor.ok('POST', '/v1/exports', { format: 'ocsf' });
  await recorded(tenant, 'export.failed');
  await installation.sql('alter table export_chunks drop constraint full_disk');
}

async function suggestions(tenant: Tenant) {
  const commands = ['systemctl restart nginx', 'systemctl restart redis', 'systemctl restart cron'];
  await answerEach(tenant, [...commands, ...commands]);
  const found = await mined(tenant.admin);
  const idOf = (word: string) => found.find(({ pattern }) => pattern.includes(word)).id;
  await tenant.admin.ok('POST', '/v1/suggestions/apply', { ids: [idOf('nginx')] });
  await tenant.admin.ok('POST', '/v1/suggestions/dismiss', { ids: [idOf('redis')] });
}

async function grants(tenant: Tenant) {
  const { agent, approver } = tenant;
  await answered(tenant, agent.decide('rm -r ./revoked'), 'always');
  await approver.ok('DELETE', `/v1/grants/${(await approver.ok('GET', '/v1/grants')).items[0].id}`);
  await answered(tenant, agent.decide('rm -r ./ended', { session: 'ended' }), 'session');
  await agent.ok('DELETE', '/v1/sessions/ended');

  await answered(tenant, agent.decide({ kind: 'command', command: 'rm -r ./exact', cwd: '/srv/app' }), 'always');
  await answered(tenant, agent.decide('git reset --hard'), 'always', { scope: 'rule', comment: 'Any reset' });
  await answered(tenant, agent.decide('rm -r ./session', { session: 'open' }), 'session');
  await answered(tenant, agent.decide('kubectl apply -f a.yaml'), 'always', { expires_at: '2200-01-01T00:00:00Z' });
  await answered(tenant, agent.decide({ kind: 'file', operation: 'write', path: '/srv/app/a.plan' }), 'always');
  await answered(tenant, agent.decide({ kind: 'tool', server: 'payments', name: 'list', arguments: {} }), 'always');
  await agent.decide('git reset --hard HEAD~1');
}

async function decisions(tenant: Tenant) {
  const { admin, agent, approver } = tenant;
  await agent.decide('echo ACME-123456', { agent: 'ci-7', session: 'open', requested_by: 'ann' });
  await agent.decide({ kind: 'url', url: 'https://ads.example.net/' });
  await agent.decide({ kind: 'container', image: 'alpine', mounts: ['/etc:/host'] });
  await agent.decide({ kind: 'message', platform: 'slack', user_id: 'U1' });
  await agent.decide('rm -r ./handed', { host_can_ask: true });
  await agent.request('POST', '/v1/decisions', retried.body, retried.headers);

  const own = await agent.decide('rm -r ./own', { requested_by: 'approver' });
  await approver.answer(own, 'once');
  await answered(tenant, own, 'deny', { comment: 'Not mine to approve' });
  const erased = await agent.decide('rm -r ./erased');
  await answered(tenant, erased, 'always');
  await admin.ok('POST', '/v1/erasures', { decision_id: erased.id, reason: 'It held a secret' });
}

/** Leaves an approval pending, and returns the request by which a Telegram user presses its button. */
async function channels(tenant: Tenant, webAgent: Api, mock: MockServer) {
  const add = (kind: string, terms: object) => tenant.admin.ok('POST', '/v1/channels', { kind, name: kind, ...terms });
  const slack = {
    channel: 'C1',
    bot_token: channelTokens.slack,
    signing_secret: 'test-only',
    approvers: { U1: 'ann' },
  };
  await tenant.admin.ok('DELETE', `/v1/channels/${(await add('slack', slack)).id}`);
  // It answers 410 and is disabled, so no test sends anything to the port that it had here.
  await add('webhook', { fleet: 'hooks', url: `${mock.url}/gone` });
  await answered(tenant, (await tenant.key({ role: 'agent', fleet: 'hooks' })).decide('rm -r ./hooked'), 'once');
  await eventually(async () =>
    (await tenant.auditor.events('channel.disabled')).some(({ data }) => data.fleet === 'hooks'),
  );

  await add('slack', { ...slack, fleet: 'web' });
  await add('telegram', { fleet: 'web', chat_id: -100, bot_token: channelTokens.telegram, approvers: { 7: 'bob' } });
  const { approval } = await webAgent.decide('rm -r ./pending');
  await eventually(
    async () =>
      (await tenant.auditor.events('notification.sent')).filter(({ data }) => data.fleet === 'web').length === 2,
  );
  const { url, secret_token } = mock.received.findLast(({ path }) => path.endsWith('/setWebhook'))!.json;
  const clickBy = (id: number) => ({
    path: new URL(url).pathname,
    body: { update_id: id, callback_query: { id: 'q', from: { id }, chat_instance: '1', data: `once:${approval.id}` } },
    headers: { 'x-telegram-bot-api-secret-token': secret_token },
  });
  const stranger = clickBy(8);
  await new Api(webAgent.url).request('POST', stranger.path, stranger.body, stranger.headers);
  return { id: approval.id as string, click: clickBy(7) };
}

export async function makeHistory(server: Server, mock: MockServer) {
  const { tenant, keys } = await accessAndPolicies(server);
  const { admin, auditor } = tenant;
  await pairings(tenant);
  await endedExports(tenant, server);
  await suggestions(tenant);
  await makePassingHistory(tenant, server.operator, `${mock.url}/gone`);

  // Times never fall along a log, so all that follows is dated 2100: no grant, approval or export lapses before then.
  await server.installation.sql(`update heads set at = '2100-01-01Z' where tenant_id = $1`, [tenant.id]);
  await grants(tenant);
  await decisions(tenant);
  const pending = await channels(tenant, keys['web agent'], mock);
  const backtest = await admin.ok('POST', '/v1/policy/backtests', { source: 'approvals: { deny: ["make *"] }' });
  await recorded(tenant, 'backtest.ended');
  await auditor.ok('POST', '/v1/chain/checks');
  await recorded(tenant, 'chain.checked');
  const signed = await exported(auditor, { format: 'jsonl' });
  return { keys, pending, backtest, signed };
}

export type History = Awaited<ReturnType<typeof makeHistory>>;
