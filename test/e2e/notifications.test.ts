import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { useSlack, useTelegram } from '../support/mocks/chat.js';
import { useMockServer } from '../support/mocks/mock-server.js';
import { eventually } from '../support/programs.js';
import { describeEachStore } from '../support/service.js';

const slack = useSlack();
const telegram = useTelegram();
const endpoint = useMockServer();

const settings = () => ({
  GATEHOUSE_PUBLIC_URL: 'https://gate.example.com',
  GATEHOUSE_SLACK_API_URL: slack.url,
  GATEHOUSE_TELEGRAM_API_URL: telegram.url,
  GATEHOUSE_WEBHOOK_ALLOWED_RANGES: '127.0.0.1/32',
});

describeEachStore(
  'notifications',
  (service) => {
    async function withSlack(more = {}) {
      const tenant = await service.tenant();
      const wanted = {
        kind: 'slack',
        name: 'ops',
        channel: `C${tenant.id}`,
        bot_token: slack.token,
        signing_secret: slack.signingSecret,
        approvers: { U1: 'ann' },
        ...more,
      };
      const { callback_url } = await tenant.admin.ok('POST', '/v1/channels', wanted);
      const message = () => slack.inChannel(wanted.channel)[0];
      const buttons = () => message().blocks.find(({ type }) => type === 'actions')?.elements ?? [];
      return { ...tenant, wanted, message, buttons, callback: service.url + new URL(callback_url).pathname };
    }

    test('Slack: four buttons, a verified click by a named approver, and the outcome in the message', async () => {
      const { agent, auditor, message, buttons, callback } = await withSlack();
      const { approval } = await agent.decide('rm -rf "<!channel>\u202e"');
      await eventually(message);
      expect(buttons().map(({ action_id }: { action_id: string }) => action_id)).toEqual([
        'once',
        'session',
        'always',
        'deny',
      ]);
      expect(JSON.stringify(message().blocks)).toContain('<!channel><U+202E>');
      expect(message().text).not.toContain('<');

      const { value } = buttons()[0];
      expect((await slack.click(callback, 'U1', value, { secret: 'another' })).status).toBe(401);
      expect((await slack.click(callback, 'U1', value, { age: 400 })).status).toBe(401);
      for (const stranger of ['U2', 'constructor'])
        expect((await slack.click(callback, stranger, value)).status).toBe(200);
      expect((await agent.ok('GET', `/v1/approvals/${approval.id}`)).status).toBe('pending');
      expect(await auditor.events('notification.click_refused')).toMatchObject([{ actor: { id: 'slack:U2' } }, {}]);

      await slack.click(callback, 'U1', value);
      expect(await agent.ok('GET', `/v1/approvals/${approval.id}`)).toMatchObject({
        status: 'approved',
        answered_by: { id: 'ann', via: 'slack' },
      });
      await eventually(() => JSON.stringify(message()).includes('Approved (once) by ann'));
      expect(buttons()).toEqual([]);
      expect(JSON.stringify(await auditor.events())).not.toMatch(new RegExp(`${slack.token}|${slack.signingSecret}`));
    });

    test('Slack: a suspension takes the buttons away, and a late click is told of it', async () => {
      const { id, agent, message, buttons, callback } = await withSlack();
      await agent.decide('rm -r x');
      await eventually(message);
      const { value } = buttons()[0];
      await service.operator.client.tenants.suspend(id, 'Unpaid');
      await eventually(() => JSON.stringify(message()).includes('The tenant was suspended, so it was denied.'));
      expect(buttons()).toEqual([]);
      await slack.click(callback, 'U1', value);
      await eventually(() =>
        slack.received.some(({ json }) => json?.text === 'The operator has suspended this tenant.'),
      );
    });

    test('Slack: a withdrawn request loses its buttons', async () => {
      const { agent, message, buttons } = await withSlack();
      const { approval } = await agent.decide('rm -r x');
      await eventually(message);
      await agent.ok('DELETE', `/v1/approvals/${approval.id}`);
      await eventually(() => JSON.stringify(message()).includes('The agent withdrew it'));
      expect(buttons()).toEqual([]);
    });

    test('Slack: identical requests are shown one at a time, and not at all once an answer covers them', async () => {
      const { agent, approver, auditor, wanted } = await withSlack();
      const withheld = (count: number) =>
        eventually(async () => (await auditor.events('notification.withheld')).length === count);
      const shown = () => slack.inChannel(wanted.channel).map((message) => JSON.stringify(message));
      const asked = [await agent.decide('rm -r x'), await agent.decide('rm -r x'), await agent.decide('rm -r x')];
      await withheld(2);
      await eventually(() => shown()[0]);
      expect(shown()).toEqual([expect.stringContaining(asked[0].approval.id)]);

      await approver.answer(asked[0], 'once');
      expect(await eventually(() => shown()[1])).toContain(`once:${asked[1].approval.id}`);
      await approver.answer(asked[1], 'always');
      await withheld(3);
      expect(shown()).toHaveLength(2);
    });

    test("Slack: one fleet's approvers cannot answer for another", async () => {
      const { admin, agent, key, wanted, callback } = await withSlack({ fleet: 'default' });
      await admin.ok('POST', '/v1/fleets', { name: 'other' });
      const { approval } = await (await key({ role: 'agent', fleet: 'other' })).decide('rm -r a');
      await slack.click(callback, 'U1', `once:${approval.id}`);
      expect((await admin.ok('GET', `/v1/approvals/${approval.id}`)).status).toBe('pending');
      await agent.decide('rm -r b');
      await eventually(() => slack.inChannel(wanted.channel)[0]);
      expect(JSON.stringify(slack.inChannel(wanted.channel))).not.toContain('rm -r a');
    });

    test('Slack: a rate limit is retried, and a command too long to show can only be denied', async () => {
      const { agent, message, buttons } = await withSlack();
      slack.next.push({ status: 429, headers: { 'retry-after': '1' }, body: { ok: false, error: 'ratelimited' } });
      await agent.decide(`echo ${'word '.repeat(2000)}; rm -rf ./x`);
      await eventually(message);
      expect(buttons()).toMatchObject([{ action_id: 'deny' }]);
    });

    test('a wrong token is refused at once; a failed delivery is shown, and loses no approval', async () => {
      const { admin, agent, approver, wanted } = await withSlack({ channel: 'nowhere' });
      const refused = await admin.request('POST', '/v1/channels', { ...wanted, bot_token: 'not-the-token' });
      expect(refused).toMatchObject({ status: 422, body: { detail: expect.stringContaining('invalid_auth') } });
      const decision = await agent.decide('rm -r x');
      expect(await eventually(async () => (await admin.ok('GET', '/v1/channels')).items[0].last_error)).toContain(
        'channel_not_found',
      );
      expect((await approver.answer(decision, 'once')).status).toBe(200);
    });

    test('Telegram: a group that becomes a supergroup is followed, and no old message id is used there', async () => {
      const { id, admin, agent, approver } = await service.tenant();
      const group = `-${parseInt(id.slice(-8), 16)}`;
      const supergroup = group.replace('-', '-100');
      await admin.ok('POST', '/v1/channels', {
        kind: 'telegram',
        name: 'ops',
        chat_id: group,
        approvers: { 5000000001: 'ann' },
        bot_token: telegram.token,
      });
      const earlier = [await agent.decide('rm -r a'), await agent.decide('rm -r b')];
      await eventually(async () => (await admin.events('notification.sent')).length === 2);

      telegram.supergroups.set(group, Number(supergroup));
      await approver.answer(earlier[0], 'deny');
      await eventually(async () => (await admin.ok('GET', '/v1/channels')).items[0].target === supergroup);
      await approver.answer(earlier[1], 'deny');
      await agent.decide('rm -r c');
      await eventually(() => telegram.inChat(supergroup).some(({ text }) => text.includes('rm -r c')));
      expect(telegram.inChat(supergroup).map(({ message_id }) => message_id)).toEqual([undefined, undefined]);
      expect(await admin.events('notification.failed')).toEqual([]);
    });

    test('Telegram: set up from the CLI, answered by a named approver who is not the requester', async () => {
      const { id, admin, agent, publish } = await service.tenant();
      await publish('approvals:\n  allow_self_approval: false');
      const chat = `-100${parseInt(id.slice(-8), 16)}`;
      const args = [
        'channels',
        'add',
        'telegram',
        chat,
        '--approver',
        '5000000001=ann',
        '--approver',
        '5000000002=bob',
      ];
      expect(await gatehouse(args, { as: admin, env: { TELEGRAM_BOT_TOKEN: telegram.token } })).toMatchObject({
        code: 0,
      });
      const { approval } = await agent.decide(`rm -rf '<b>@all' ${'x'.repeat(2300)}`, {
        requested_by: 'ann',
        agent: 'a'.repeat(256),
      });
      const [buttons] = (await eventually(() => telegram.inChat(chat)[0])).reply_markup.inline_keyboard;
      expect(buttons).toHaveLength(4);

      const status = async () => (await agent.ok('GET', `/v1/approvals/${approval.id}`)).status;
      const { url } = service;
      expect((await telegram.click(url, 5000000002, buttons[0].callback_data, 'guess')).status).toBe(401);
      expect((await telegram.click(url, 5000000002, 'once:nonsense')).status).toBe(200);
      await telegram.click(url, 5000000001, buttons[0].callback_data);
      expect(await status()).toBe('pending');
      await telegram.click(url, 5000000002, buttons[3].callback_data);
      expect(await status()).toBe('denied');
      await eventually(() => telegram.inChat(chat)[0].text.includes('Denied by bob'));
      expect(telegram.inChat(chat)).toMatchObject([{ reply_markup: { inline_keyboard: [] } }]);
      await eventually(() =>
        telegram.received.some(
          ({ path, json }) => path.endsWith('answerCallbackQuery') && json.text === 'Denied by bob.',
        ),
      );
    });

    test('webhooks are signed, retried under one id, never redirected, and disabled by a 410', async () => {
      const { id, admin, agent, approver } = await service.tenant();
      const { secret, target } = await admin.ok('POST', '/v1/channels', {
        kind: 'webhook',
        name: 'siem',
        url: `${endpoint.url}/${id}`,
      });
      expect(target).toBe(endpoint.url);
      const received = () => endpoint.received.filter(({ path }) => path.startsWith(`/${id}`));
      endpoint.next.push({ status: 302, headers: { location: `/${id}/moved` } });
      await approver.answer(await agent.decide('rm -r x'), 'deny');

      await service.runJobs();
      await service.clock.advance('1s');
      const verified = received().map(({ text, headers }) =>
        new Webhook(secret).verify(text, headers as Record<string, string>),
      );
      expect(verified).toMatchObject([
        { type: 'approval.opened' },
        { type: 'approval.opened' },
        { type: 'approval.settled', data: { status: 'denied' } },
      ]);
      expect(new Set(received().map(({ path, headers }) => path + String(headers['webhook-id']))).size).toBe(2);

      endpoint.next.push({ status: 410 });
      await agent.decide('rm -r y');
      await eventually(async () => (await admin.ok('GET', '/v1/channels')).items[0].disabled);
    });

    test('a webhook outside the allowed range is refused', async () => {
      const { admin } = await service.tenant();
      const refused = await admin.request('POST', '/v1/channels', {
        kind: 'webhook',
        name: 'x',
        url: 'http://127.0.0.2:9/',
      });
      expect(refused).toMatchObject({ status: 422, body: { detail: expect.stringContaining('loopback') } });
    });
  },
  { env: settings },
);
