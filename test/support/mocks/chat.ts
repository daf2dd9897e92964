/** Slack's and Telegram's bot APIs, refusing what their documentation says they refuse. */
import { createHmac, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { useMockServer } from './mock-server.js';

const plain = (max: number) => z.object({ type: z.literal('plain_text'), text: z.string().min(1).max(max) });
const button = z.object({
  type: z.literal('button'),
  text: plain(75),
  action_id: z.string().max(255),
  value: z.string().max(2000),
  style: z.enum(['primary', 'danger']).optional(),
});
const Blocks = z
  .array(
    z.discriminatedUnion('type', [
      z.object({ type: z.literal('divider') }),
      z.object({ type: z.literal('section'), text: plain(3000) }),
      z.object({ type: z.literal('context'), elements: z.array(plain(3000)).min(1).max(10) }),
      z.object({
        type: z.literal('actions'),
        elements: z
          .array(button)
          .min(1)
          .max(25)
          .refine((all) => new Set(all.map((one) => one.action_id)).size === all.length),
      }),
    ]),
  )
  .max(50);

export function useSlack() {
  const token = ['xoxb', '1234567890', randomBytes(12).toString('hex')].join('-');
  const signingSecret = randomBytes(16).toString('hex');
  const messages = new Map<string, { channel: string; text: string; blocks: Record<string, any>[] }>();
  const mock = useMockServer(({ path, headers, json }) => {
    const refuse = (error: string) => ({ body: { ok: false, error } });
    if (headers.authorization !== `Bearer ${token}`) return refuse('invalid_auth');
    if (path === '/auth.test' || path === '/chat.postEphemeral') return { body: { ok: true } };
    if (!json.channel.startsWith('C')) return refuse('channel_not_found');
    if (!Blocks.safeParse(json.blocks).success) return refuse('invalid_blocks');
    if (path === '/chat.update' && !messages.has(json.ts)) return refuse('message_not_found');
    const ts = json.ts ?? `1700000000.${messages.size}`;
    messages.set(ts, json);
    return { body: { ok: true, channel: json.channel, ts } };
  });

  function click(url: string, user: string, value: string, { secret = signingSecret, age = 0 } = {}) {
    const body = new URLSearchParams({
      payload: JSON.stringify({
        type: 'block_actions',
        user: { id: user },
        channel: { id: 'C1' },
        actions: [{ value }],
      }),
    }).toString();
    const timestamp = String(Math.floor(Date.now() / 1000) - age);
    const signature = `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`;
    const headers = {
      'content-type': 'application/x-www-form-urlencoded',
      'x-slack-request-timestamp': timestamp,
      'x-slack-signature': signature,
    };
    return fetch(url, { method: 'POST', headers, body });
  }

  const inChannel = (channel: string) => [...messages.values()].filter((message) => message.channel === channel);
  return Object.assign(mock, { token, signingSecret, click, inChannel });
}

const Message = z
  .object({
    text: z.string().min(1).max(4096),
    entities: z.array(z.object({ offset: z.int().min(0), length: z.int().min(1) })).default([]),
    reply_markup: z
      .object({
        inline_keyboard: z.array(
          z.array(z.object({ callback_data: z.string().refine((data) => Buffer.byteLength(data) <= 64) })),
        ),
      })
      .optional(),
  })
  .refine(({ text, entities }) => entities.every(({ offset, length }) => offset + length <= text.length));

const Webhook = z.object({ url: z.url({ protocol: /^https$/ }), secret_token: z.string().regex(/^[\w-]{1,256}$/) });

export function useTelegram() {
  const token = `123456789:AA${randomBytes(25).toString('base64url').slice(0, 33)}`;
  const messages: Record<string, any>[] = [];
  /** The new id of each group that has become a supergroup. */
  const supergroups = new Map<string, number>();
  let webhook: z.infer<typeof Webhook>;
  const mock = useMockServer(({ path, json }) => {
    const refuse = (status: number, description: string, parameters?: object) => ({
      status,
      body: { ok: false, error_code: status, description, parameters },
    });
    if (!path.startsWith(`/bot${token}/`)) return refuse(401, 'Unauthorized');
    const method = path.split('/')[2];
    if (method === 'answerCallbackQuery')
      return json.text.length > 200
        ? refuse(400, 'Bad Request: MESSAGE_TOO_LONG')
        : { body: { ok: true, result: true } };
    if (!(method === 'setWebhook' ? Webhook : Message).safeParse(json).success) return refuse(400, 'Bad Request');
    if (method === 'setWebhook') {
      webhook = json;
      return { body: { ok: true, result: true } };
    }
    const migrate_to_chat_id = supergroups.get(json.chat_id);
    if (migrate_to_chat_id)
      return refuse(400, 'Bad Request: group chat was upgraded to a supergroup chat', { migrate_to_chat_id });
    const message_id = json.message_id ?? messages.length + 1;
    messages[message_id - 1] = json;
    return { body: { ok: true, result: { message_id } } };
  });

  /** The registered address is the public one, so only its path is used. */
  function click(origin: string, user: number, data: string, secret = webhook.secret_token) {
    const body = JSON.stringify({
      update_id: 1,
      callback_query: { id: 'q1', from: { id: user }, chat_instance: '1', data },
    });
    return fetch(origin + new URL(webhook.url).pathname, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'x-telegram-bot-api-secret-token': secret },
      body,
    });
  }

  const inChat = (chat: string) => messages.filter(({ chat_id }) => chat_id === chat);
  return Object.assign(mock, { token, click, inChat, supergroups });
}
