/** A discrepancy reaches the channels, the metrics and the summary. */
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { useSlack, useTelegram } from '../../support/mocks/chat.js';
import { loopback, useMockServer } from '../../support/mocks/mock-server.js';
import { useService } from '../../support/service.js';
import { Api } from '../../support/tenant.js';

const [slack, telegram, endpoint] = [useSlack(), useTelegram(), useMockServer()];
const service = useService({
  env: () => ({
    ...loopback,
    GATEHOUSE_SLACK_API_URL: slack.url,
    GATEHOUSE_TELEGRAM_API_URL: telegram.url,
    GATEHOUSE_PUBLIC_URL: 'https://gatehouse.example.com',
    GATEHOUSE_KEY_RATE_LIMIT: '20',
  }),
});

async function setUp(name) {
  const tenant = await service.tenant();
  const add = (channel) => tenant.admin.ok('POST', '/v1/channels', { name: 'ops', ...channel });
  const addSlack = (channel, more = {}) =>
    add({
      kind: 'slack',
      channel,
      bot_token: slack.token,
      signing_secret: slack.signingSecret,
      approvers: { U1: 'dana' },
      ...more,
    });
  await addSlack(`C${name}`);
  const { secret } = await add({ kind: 'webhook', url: `${endpoint.url}/${name}` });
  return {
    ...tenant,
    add,
    addSlack,
    unasked: (call_id, command = 'ls') =>
      tenant.agent.report({}, 'ran', { call_id, action: { kind: 'command', command } }),
    posted: () =>
      endpoint.received
        .filter(({ path }) => path === `/${name}`)
        .map(({ text, headers }) => new Webhook(secret).verify(text, headers)),
  };
}

test("each channel of the fleet is told once, with the agent's words as text", async () => {
  const { admin, add, addSlack, unasked, posted } = await setUp('told');
  await admin.ok('POST', '/v1/fleets', { name: 'other' });
  await addSlack('Cother', { fleet: 'other' });
  await addSlack('Cgroup', { groups: ['sre'] });
  await add({ kind: 'telegram', chat_id: '-1', bot_token: telegram.token, approvers: { 1: 'dana' } });
  await unasked('c', `echo <!channel> \u001b[2J ${'x'.repeat(30_000)}`);
  await service.runJobs();
  await service.restart({ rebuild: true });

  const [message, ...others] = slack.inChannel('Ctold');
  expect([message.text, others]).toEqual(['Discrepancy: ran without asking (ran_unasked)', []]);
  expect(message.blocks[2].text).toMatchObject({
    type: 'plain_text',
    text: expect.stringMatching(/^Ran: echo <!channel> [ -~]+…$/),
  });
  expect(telegram.inChat('-1')).toMatchObject([{ entities: [{ type: 'bold' }, { type: 'pre' }, { type: 'pre' }] }]);
  expect(posted()).toMatchObject([
    { type: 'discrepancy.found', data: { kind: 'ran_unasked', action: null, truncated: true } },
  ]);
  expect([slack.inChannel('Cother'), slack.inChannel('Cgroup')]).toEqual([[], []]);
});

test('a chat gets ten of a kind an hour, and a webhook gets them all', async () => {
  const { agent, auditor, unasked, posted } = await setUp('flood');
  await service.clock.advance(3_600_000 - (Date.now() % 3_600_000));
  for (let call = 0; call < 12; call++) await unasked(`c${call}`);
  await agent.report(await agent.decide('mkfs.ext4 /dev/sda'), 'ran');
  await service.runJobs();
  const said = () => slack.inChannel('Cflood').map((message) => JSON.stringify(message));
  expect([said().length, posted().length]).toEqual([11, 13]);
  expect(said().filter((text) => text.includes('rest of this hour'))).toHaveLength(1);

  await service.clock.advance(3_600_000);
  await unasked('later');
  await service.runJobs();
  expect(said()).toHaveLength(12);
  expect((await auditor.ok('GET', '/v1/summary')).discrepancies).toEqual({
    ran_denied: 1,
    ran_unanswered: 0,
    ran_changed: 0,
    ran_unasked: 13,
    offline_differs: 0,
  });
  const metrics = (await new Api(service.url).request('GET', '/metrics')).text;
  expect(metrics).toMatch(/^gatehouse_discrepancies_total\{kind="ran_denied".*\} 1$/m);
  expect(metrics).toMatch(/^gatehouse_discrepancies_total\{kind="ran_changed".*\} 0$/m);
});

test('an alert is tried again, and the failure shows on its channel', async () => {
  const { admin, unasked, posted } = await setUp('down');
  endpoint.next.push({ status: 503 });
  await unasked('c');
  await service.runJobs();
  const state = async () => (await admin.ok('GET', '/v1/channels')).items.find(({ kind }) => kind === 'webhook').state;
  expect(await state()).toBe('failing');
  await service.clock.advance(2000);
  expect([await state(), posted().length]).toEqual(['working', 2]);
});

test("reports do not use up a key's allowance of decisions", async () => {
  const { agent } = await service.tenant();
  const report = () => agent.request('POST', '/v1/outcomes', { call_id: 'c', status: 'skipped' });
  while (!(await Promise.all(Array.from({ length: 50 }, report))).some(({ status }) => status === 429));
  const decisions = await Promise.all(Array.from({ length: 15 }, () => agent.decide('ls')));
  expect(decisions.map(({ verdict }) => verdict)).toEqual(Array(15).fill('allow'));
});
