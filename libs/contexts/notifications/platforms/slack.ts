/** Slack: Block Kit messages, and signed interaction callbacks. */
import { createHmac } from 'node:crypto';
import { z } from 'zod';
import type { Approval, Discrepancy, NewChannel } from '#contract';
import { sameSecret } from '#platform';
import { alertMessage } from './alert-message.js';
import { ButtonValue, callBotApi, chatMessage, parsed, testMessage } from './chat.js';
import {
  DeliveryError,
  type Callback,
  type ChatPlatform,
  type Click,
  type Connection,
  type Secrets,
  type ChannelWithSecrets,
} from './platform.js';

const replayWindow = 300;
const transientErrors = ['ratelimited', 'internal_error', 'fatal_error', 'service_unavailable', 'request_timeout'];

const Reply = z.object({
  ok: z.boolean(),
  error: z.string().optional(),
  channel: z.string().optional(),
  ts: z.string().optional(),
});

const Interaction = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: z.string().max(64) }),
  channel: z.object({ id: z.string() }),
  actions: z.tuple([z.object({ value: ButtonValue })]),
});

/** Plain text is the only kind in which an agent's words cannot ping, link or format. */
const plain = (text: string) => ({ type: 'plain_text', text, emoji: false });

const section = (text: string) => ({ type: 'section', text: plain(text) });

const noPreviews = { unfurl_links: false, unfurl_media: false };

const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function blocksOf(approval: Approval) {
  const { asker, action, change, lines, risks, justification, outcome, buttons } = chatMessage(approval);
  const elements = buttons.map(({ choice, label, value }) => ({
    type: 'button',
    text: plain(label),
    action_id: choice,
    value,
    style: choice === 'deny' ? 'danger' : choice === 'once' ? 'primary' : undefined,
  }));
  return [
    section(asker),
    { type: 'divider' },
    ...[action, change, lines].filter(Boolean).map(section),
    { type: 'divider' },
    ...[risks, justification].filter(Boolean).map(section),
    { type: 'context', elements: [plain(outcome)] },
    ...(elements.length > 0 ? [{ type: 'actions', elements }] : []),
  ];
}

export class Slack implements ChatPlatform {
  constructor(private readonly apiUrl: string) {}

  async connect(
    { channel, bot_token, signing_secret }: NewChannel & { kind: 'slack' },
    callbackUrl: string,
  ): Promise<Connection> {
    const secrets = { outgoing: bot_token, signing: signing_secret };
    await this.call(secrets, 'auth.test', {});
    return { target: channel, secrets, shownOnce: { callback_url: callbackUrl } };
  }

  async show({ target, secrets }: ChannelWithSecrets, approval: Approval, earlier: string | undefined) {
    const content = { text: `An agent of the fleet ${approval.fleet} asks for approval.`, blocks: blocksOf(approval) };
    const [channel = target, ts] = earlier?.split(' ') ?? [];
    const reply = await this.call(secrets, ts ? 'chat.update' : 'chat.postMessage', {
      channel,
      ts,
      ...content,
      ...(!ts && noPreviews),
    });
    return { showed: approval.status, message: earlier ?? `${reply.channel} ${reply.ts}` };
  }

  async alert({ target, secrets }: ChannelWithSecrets, discrepancy: Discrepancy, isLast: boolean) {
    const { heading, details, advice } = alertMessage(discrepancy, isLast);
    const blocks = [...[heading, ...details].map(section), { type: 'context', elements: [plain(advice)] }];
    await this.call(secrets, 'chat.postMessage', { channel: target, text: heading, blocks, ...noPreviews });
    return {};
  }

  async test({ target, secrets }: ChannelWithSecrets) {
    await this.call(secrets, 'chat.postMessage', {
      channel: target,
      text: testMessage,
      blocks: [section(testMessage)],
    });
    return {};
  }

  verifies({ signing }: Secrets, { headers, body }: Callback): boolean {
    const timestamp = String(headers['x-slack-request-timestamp']);
    const signature = createHmac('sha256', signing).update(`v0:${timestamp}:`).update(body).digest('hex');
    return (
      Math.abs(Date.now() / 1000 - Number(timestamp)) <= replayWindow &&
      sameSecret(headers['x-slack-signature'], `v0=${signature}`)
    );
  }

  clickOf(body: Buffer): Click | undefined {
    const interaction = parsed(Interaction, new URLSearchParams(body.toString()).get('payload') ?? '');
    return (
      interaction && { ...interaction.actions[0].value, userId: interaction.user.id, replyTo: interaction.channel.id }
    );
  }

  /** Not through `response_url`: a tenant knows its own signing secret, and could put any address there. */
  async reply(secrets: Secrets, { replyTo, userId }: Click, text: string): Promise<void> {
    await this.call(secrets, 'chat.postEphemeral', { channel: replyTo, user: userId, text: escaped(text) });
  }

  private async call({ outgoing }: Secrets, method: string, body: object) {
    const { status, busy, retryAfter, reply } = await callBotApi(
      'Slack',
      `${this.apiUrl}/${method}`,
      { authorization: `Bearer ${outgoing}` },
      body,
      Reply,
    );
    if (reply?.ok) return reply;
    const transient = busy || transientErrors.includes(reply?.error ?? '');
    throw new DeliveryError(
      `Slack answered ${method} with ${reply?.error ?? status}.`,
      transient ? 'transient' : 'permanent',
      retryAfter,
    );
  }
}
