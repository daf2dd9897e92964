/** A channel's health, and its buttons across replicas. */
import { Webhook } from 'standardwebhooks';
import { beforeAll, describe, expect, test } from 'vitest';
import { gatehouse } from '../support/cli.js';
import type { Server } from '../support/installation.js';
import { useSlack, useTelegram } from '../support/mocks/chat.js';
import { useMockServer } from '../support/mocks/mock-server.js';
import { describeProduction } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import { useService } from '../support/service.js';

const slack = useSlack();
const telegram = useTelegram();
const statuses = new Map<string, number>();
const endpoint = useMockServer(({ path }) => ({ status: statuses.get(path) }));
let wake: (reply: object) => void;
const woken = new Promise<object>((resolve) => (wake = resolve));
const silent = useMockServer(() => woken);

const settings = () => ({
  GATEHOUSE_PUBLIC_URL: 'https://gate.example.com',
  GATEHOUSE_SLACK_API_URL: slack.url,
  GATEHOUSE_TELEGRAM_API_URL: telegram.url,
  GATEHOUSE_WEBHOOK_ALLOWED_RANGES: '127.0.0.1/32',
});

const inSlack = (channel: string) => ({
  kind: 'slack',
  name: 'ops',
  channel,
  bot_token: slack.token,
  signing_secret: slack.signingSecret,
  approvers: { U1: 'ann' },
});
const inTelegram = (chat_id: string) => ({
  kind: 'telegram',
  name: 'ops',
  chat_id,
  bot_token: telegram.token,
  approvers: { 7: 'bob' },
});
const chatOf = (tenantId: string) => `-${parseInt(tenantId.slice(-8), 16)}`;

describe("a channel's health", () => {
  const service = useService({ env: settings });

  async function withWebhook() {
    const tenant = await service.tenant();
    const path = `/${tenant.id}`;
    const channel = await tenant.admin.ok('POST', '/v1/channels', {
      kind: 'webhook',
      name: 'siem',
      url: endpoint.url + path,
    });
    const read = async () => (await tenant.admin.ok('GET', '/v1/channels')).items[0];
    return {
      ...tenant,
      channel,
      answers: (status: number) => statuses.set(path, status),
      received: () => endpoint.received.filter((each) => each.path === path),
      becomes: async (state: string) => {
        await service.runJobs();
        const found = await read();
        expect(found.state).toBe(state);
        return found;
      },
    };
  }

  test('a failure shows while it is still being retried, beside the last success, until it heals', async () => {
    const { admin, agent, channel, answers, received, becomes } = await withWebhook();
    expect(channel).toMatchObject({ state: 'untested', last_success_at: null });
    await agent.decide('rm -r a');
    const { last_success_at } = await becomes('working');

    answers(500);
    await agent.decide('rm -r b');
    expect(await becomes('failing')).toMatchObject({
      last_error: 'The endpoint answered 500.',
      failing_since: expect.any(String),
      last_success_at,
    });
    await service.clock.advance('1s');
    expect(received().length).toBeGreaterThanOrEqual(3);
    answers(200);
    await service.clock.advance('30s');
    const healed = await becomes('working');
    expect(healed).toMatchObject({ last_error: null, failing_since: null });
    expect(healed.last_success_at > last_success_at).toBe(true);
    expect(await admin.events('channel.failing')).toHaveLength(1);
    expect(await admin.events('notification.failed')).toEqual([]);
  });

  test('the command line tests a channel, and enables one that a 410 disabled', async () => {
    const { admin, agent, channel, answers, received, becomes } = await withWebhook();
    const channels = (...args: string[]) => gatehouse(['channels', ...args], { as: admin });
    answers(410);
    expect(await channels('test', channel.id)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('answered 410'),
    });
    expect((await channels()).stdout).toMatch(/disabled.*answered 410/);

    answers(204);
    expect(await channels('test', channel.id)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('channels enable'),
    });
    const { text, headers } = received().at(-1)!;
    expect(new Webhook(channel.secret).verify(text, headers as Record<string, string>)).toMatchObject({
      type: 'channel.test',
    });
    expect((await channels('enable', channel.id)).code).toBe(0);
    await admin.ok('POST', `/v1/channels/${channel.id}/enable`);
    expect(await admin.events('channel.enabled')).toHaveLength(1);
    await becomes('working');
    await agent.decide('rm -r a');
    await eventually(() => received().at(-1)?.json.type === 'approval.opened');
  });

  test("chats can be tested, by an admin within the channel's reach alone", async () => {
    const { id, admin, approver, key } = await service.tenant();
    const tested = async (wanted: object) =>
      admin.ok('POST', `/v1/channels/${(await admin.ok('POST', '/v1/channels', wanted)).id}/test`);
    expect(await tested(inSlack(`C${id}`))).toMatchObject({ delivered: true, channel: { state: 'working' } });
    expect(await tested(inSlack('nowhere'))).toMatchObject({
      delivered: false,
      error: expect.stringContaining('channel_not_found'),
      channel: { state: 'failing' },
    });
    telegram.supergroups.set(chatOf(id), -1005);
    const { channel } = await tested(inTelegram(chatOf(id)));
    expect(channel).toMatchObject({ state: 'working', target: '-1005' });
    expect([slack.inChannel(`C${id}`).length, telegram.inChat('-1005').length]).toEqual([1, 1]);

    const others = [approver, await key({ role: 'admin', fleet: 'default' }), (await service.tenant()).admin];
    for (const verb of ['test', 'enable']) {
      const answers = await Promise.all(
        others.map((other) => other.request('POST', `/v1/channels/${channel.id}/${verb}`)),
      );
      expect(answers.map(({ status }) => status)).toEqual([403, 404, 404]);
    }
  });

  test('creating, testing and removing are safe to repeat', async () => {
    const { id, admin } = await service.tenant();
    async function twice(method: string, path: string, body?: object) {
      const headers = { 'idempotency-key': crypto.randomUUID() };
      return [await admin.request(method, path, body, headers), await admin.request(method, path, body, headers)];
    }
    const [hook, refused] = await twice('POST', '/v1/channels', {
      kind: 'webhook',
      name: 'siem',
      url: `${endpoint.url}/${id}`,
    });
    expect(refused).toMatchObject({ status: 409, body: { id: hook.body.id } });
    const [chat, same] = await twice('POST', '/v1/channels', inSlack(`C${id}`));
    expect(same.body).toEqual(chat.body);
    expect(await twice('POST', `/v1/channels/${chat.body.id}/test`)).toMatchObject([{}, { body: { delivered: true } }]);
    expect(slack.inChannel(`C${id}`)).toHaveLength(1);
    expect(await twice('DELETE', `/v1/channels/${hook.body.id}`)).toMatchObject([{ status: 204 }, { status: 204 }]);
    expect((await admin.ok('GET', '/v1/channels')).items).toHaveLength(1);
  });

  test('an endpoint that hangs is failing', async () => {
    const { admin, agent } = await service.tenant();
    await admin.ok('POST', '/v1/channels', { kind: 'webhook', name: 'siem', url: silent.url });
    await agent.decide('rm -r a');
    await eventually(() => silent.received[0]);
    await service.clock.jump('15s');
    const failure = await eventually(async () => (await admin.ok('GET', '/v1/channels')).items[0].last_error);
    expect(failure).toBe('The endpoint did not answer within 15 seconds.');
    wake({});
  });
});

describeProduction(
  'buttons, with two replicas and a separate worker',
  (running) => {
    let replicas: Server[];
    beforeAll(async () => {
      const { installation, program } = running.server;
      await program.stop();
      [, ...replicas] = await Promise.all([
        installation.worker(),
        installation.serve({ worker: false }),
        installation.serve({ worker: false }),
      ]);
    });

    /** The agent asks and waits on the first replica. */
    async function asked() {
      const tenant = await replicas[0].tenant();
      const [channel, chat] = [`C${tenant.id}`, chatOf(tenant.id)];
      const { callback_url } = await tenant.admin.ok('POST', '/v1/channels', inSlack(channel));
      await tenant.admin.ok('POST', '/v1/channels', inTelegram(chat));
      const { approval } = await tenant.agent.decide('rm -r x');
      const outcome = tenant.agent.ok('GET', `/v1/approvals/${approval.id}?wait=50`);
      const shown = () =>
        [...slack.inChannel(channel), ...telegram.inChat(chat)].map((message) => JSON.stringify(message));
      await eventually(() => shown().length === 2);
      const valueIn = (index: number, choice: string) => new RegExp(`"(${choice}:[\\w-]+)"`).exec(shown()[index])![1];
      const [slackValues, telegramValues] = [0, 1].map((index) => ({
        once: valueIn(index, 'once'),
        deny: valueIn(index, 'deny'),
      }));
      const press = {
        slack: ({ url }: Server, choice: string) =>
          slack.click(url + new URL(callback_url).pathname, 'U1', slackValues[choice]),
        telegram: ({ url }: Server, choice: string) => telegram.click(url, 7, telegramValues[choice]),
      };
      async function bothShow(text: string) {
        await eventually(() =>
          shown().every((message) => message.includes(text) && !message.includes(`:${approval.id}`)),
        );
        expect(shown()).toHaveLength(2);
      }
      return { ...tenant, outcome, press, bothShow };
    }

    test.each([
      ['slack', 'ann'],
      ['telegram', 'bob'],
    ])('a press in %s on one replica ends the wait on the other, and updates both chats', async (via, id) => {
      const { outcome, press, bothShow } = await asked();
      expect((await press[via](replicas[1], 'once')).status).toBe(200);
      expect(await outcome).toMatchObject({ status: 'approved', answered_by: { id, via } });
      await bothShow(`Approved (once) by ${id}`);
    });

    test('of opposite presses on both replicas at once, one counts', async () => {
      const { auditor, outcome, press, bothShow } = await asked();
      const presses = await Promise.all(
        replicas.flatMap((replica) => [press.slack(replica, 'once'), press.telegram(replica, 'deny')]),
      );
      expect(presses.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
      await bothShow((await outcome).status === 'approved' ? 'Approved (once) by ann' : 'Denied by bob');
      expect(await auditor.events('approval.settled')).toHaveLength(1);
    });
  },
  settings,
);
