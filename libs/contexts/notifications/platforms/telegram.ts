/** Telegram: messages with an inline keyboard, and callbacks that repeat a secret token. */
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
  type Shown,
  type ChannelWithSecrets,
} from './platform.js';

const longestReply = 200;

const Reply = z.object({
  ok: z.boolean(),
  description: z.string().optional(),
  result: z.union([z.object({ message_id: z.int() }), z.boolean()]).optional(),
  parameters: z.object({ retry_after: z.number().optional(), migrate_to_chat_id: z.int().optional() }).optional(),
});

const Update = z.object({
  callback_query: z.object({ id: z.string(), from: z.object({ id: z.int() }), data: ButtonValue }),
});

/** Without a parse mode nothing is markup; and as code, a mention or a link in an agent's words is not made live either. */
function textOf(given: { type: 'bold' | 'code' | 'pre'; text: string }[], ending: string) {
  const parts = given.filter(({ text }) => text !== '');
  let next = 0;
  const entities = parts.map(({ type, text: { length } }) => {
    const offset = next;
    next += length + 2;
    return { type, offset, length };
  });
  return {
    text: [...parts.map(({ text }) => text), ending].join('\n\n'),
    entities,
    link_preview_options: { is_disabled: true },
  };
}

function contentOf(approval: Approval) {
  const { asker, action, change, lines, risks, justification, outcome, buttons } = chatMessage(approval);
  return {
    ...textOf(
      [
        { type: 'code', text: asker },
        { type: 'pre', text: action },
        { type: 'pre', text: change },
        { type: 'pre', text: lines },
        { type: 'code', text: risks },
        { type: 'code', text: justification },
      ],
      outcome,
    ),
    reply_markup: {
      inline_keyboard:
        buttons.length > 0 ? [buttons.map(({ label, value }) => ({ text: label, callback_data: value }))] : [],
    },
  };
}

/** The group has become a supergroup, which has another id. */
class ChatMoved extends DeliveryError {
  constructor(readonly target: string) {
    super(`Telegram has moved the chat to ${target}.`, 'permanent');
  }
}

export class Telegram implements ChatPlatform {
  constructor(private readonly apiUrl: string) {}

  /** A bot has one webhook, so `secretToken` must be the same for all the channels that share it. */
  async connect(
    { chat_id, bot_token }: NewChannel & { kind: 'telegram' },
    callbackUrl: string,
    secretToken: string,
  ): Promise<Connection> {
    const secrets = { outgoing: bot_token, signing: secretToken };
    await this.call(secrets, 'setWebhook', {
      url: callbackUrl,
      secret_token: secretToken,
      allowed_updates: ['callback_query'],
    });
    return { target: String(chat_id), secrets };
  }

  async show(channel: ChannelWithSecrets, approval: Approval, earlier: string | undefined): Promise<Shown> {
    try {
      return await this.send(channel, approval, earlier);
    } catch (error) {
      if (!(error instanceof ChatMoved)) throw error;
      // A supergroup numbers its messages afresh, so the earlier id would name another message there.
      return { ...(await this.send({ ...channel, target: error.target }, approval)), movedTo: error.target };
    }
  }

  alert(channel: ChannelWithSecrets, discrepancy: Discrepancy, isLast: boolean) {
    const { heading, details, advice } = alertMessage(discrepancy, isLast);
    const quoted = details.map((text) => ({ type: 'pre' as const, text }));
    return this.announce(channel, textOf([{ type: 'bold', text: heading }, ...quoted], advice));
  }

  test(channel: ChannelWithSecrets) {
    return this.announce(channel, { text: testMessage });
  }

  /** Sends a message that is never updated. */
  private async announce({ target, secrets }: ChannelWithSecrets, content: object) {
    const sendTo = (chat_id: string) => this.call(secrets, 'sendMessage', { chat_id, ...content });
    try {
      await sendTo(target);
      return {};
    } catch (error) {
      if (!(error instanceof ChatMoved)) throw error;
      await sendTo(error.target);
      return { movedTo: error.target };
    }
  }

  private async send({ target, secrets }: ChannelWithSecrets, approval: Approval, earlier?: string): Promise<Shown> {
    const body = { chat_id: target, ...(earlier && { message_id: Number(earlier) }), ...contentOf(approval) };
    const { result } = await this.call(secrets, earlier ? 'editMessageText' : 'sendMessage', body);
    return {
      showed: approval.status,
      message: earlier ?? (typeof result === 'object' ? String(result.message_id) : ''),
    };
  }

  verifies({ signing }: Secrets, { headers }: Callback): boolean {
    return sameSecret(headers['x-telegram-bot-api-secret-token'], signing);
  }

  clickOf(body: Buffer): Click | undefined {
    const query = parsed(Update, body.toString())?.callback_query;
    return query && { ...query.data, userId: String(query.from.id), replyTo: query.id };
  }

  async reply(secrets: Secrets, { replyTo }: Click, text: string): Promise<void> {
    await this.call(secrets, 'answerCallbackQuery', {
      callback_query_id: replyTo,
      text: text.slice(0, longestReply).toWellFormed(),
    });
  }

  private async call({ outgoing }: Secrets, method: string, body: object) {
    const { status, busy, reply } = await callBotApi(
      'Telegram',
      `${this.apiUrl}/bot${outgoing}/${method}`,
      {},
      body,
      Reply,
    );
    // An update that is sent twice has done its work.
    if (reply && (reply.ok || reply.description?.includes('message is not modified'))) return reply;
    if (reply?.parameters?.migrate_to_chat_id) throw new ChatMoved(String(reply.parameters.migrate_to_chat_id));
    throw new DeliveryError(
      `Telegram answered ${method} with: ${reply?.description ?? status}`,
      busy ? 'transient' : 'permanent',
      reply?.parameters?.retry_after,
    );
  }
}
