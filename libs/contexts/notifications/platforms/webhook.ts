/** Standard Webhooks: `approval.opened`, then `approval.settled`, and `discrepancy.found`. The receiver answers through the API. */
import { randomUUID } from 'node:crypto';
import type { Approval, Discrepancy, NewChannel } from '#contract';
import { newWebhookSecret, OutboundError, webhookHeaders, type GuardedHttp } from '#outbound';
import {
  DeliveryError,
  requestTimeout,
  type Connection,
  type Platform,
  type Secrets,
  type ChannelWithSecrets,
} from './platform.js';

const recommendedSize = 20_000;
/** A long change is cut to this many characters first, so that it does not cost the receiver the rest of the approval. */
const shortChange = 2000;

const fits = (body: string): boolean => Buffer.byteLength(body) <= recommendedSize;

function bodyOf(type: string, timestamp: string | null, approval: Approval): string {
  const whole = JSON.stringify({ type, timestamp, data: approval });
  if (fits(whole)) return whole;
  const start = approval.change?.slice(0, shortChange).toWellFormed();
  const shorter =
    start && JSON.stringify({ type, timestamp, data: { ...approval, change: start, change_truncated: true } });
  if (shorter && fits(shorter)) return shorter;
  const { id, status, decision_id, fleet, key_name, choice, created_at, expires_at } = approval;
  return JSON.stringify({
    type,
    timestamp,
    data: { id, status, decision_id, fleet, key_name, choice, created_at, expires_at, truncated: true },
  });
}

function alertBodyOf(discrepancy: Discrepancy): string {
  const bodyWith = (data: object) => JSON.stringify({ type: 'discrepancy.found', timestamp: discrepancy.at, data });
  const whole = bodyWith(discrepancy);
  return fits(whole)
    ? whole
    : bodyWith({ ...discrepancy, action: null, other_actions: [], judged: undefined, truncated: true });
}

function asDeliveryError(error: unknown): never {
  throw error instanceof OutboundError
    ? new DeliveryError(error.message, error.refused ? 'permanent' : 'transient')
    : error;
}

export class Webhook implements Platform {
  constructor(private readonly http: GuardedHttp) {}

  /** A URL's path often is a secret, so only its origin is shown and logged. */
  connect({ url }: NewChannel & { kind: 'webhook' }): Connection {
    try {
      this.http.refuseObvious(new URL(url));
    } catch (error) {
      asDeliveryError(error);
    }
    const secret = newWebhookSecret();
    return { target: new URL(url).origin, secrets: { outgoing: url, signing: secret }, shownOnce: { secret } };
  }

  async show({ id, secrets }: ChannelWithSecrets, approval: Approval, earlier: string | undefined) {
    const showed = earlier === undefined ? 'pending' : approval.status;
    const [topic, time] = showed === 'pending' ? ['opened', approval.created_at] : ['settled', approval.settled_at];
    const body = bodyOf(`approval.${topic}`, time, approval);
    const message = `${topic}_${approval.id}_${id}`;
    await this.post(secrets, message, body);
    return { showed, message };
  }

  async alert({ id, secrets }: ChannelWithSecrets, discrepancy: Discrepancy) {
    await this.post(secrets, `discrepancy_${discrepancy.id}_${id}`, alertBodyOf(discrepancy));
    return {};
  }

  async test({ id, secrets }: ChannelWithSecrets) {
    const body = JSON.stringify({ type: 'channel.test', timestamp: new Date(), data: { channel_id: id } });
    await this.post(secrets, `test_${randomUUID()}`, body);
    return {};
  }

  private async post(secrets: Secrets, message: string, body: string): Promise<void> {
    const headers = webhookHeaders(secrets.signing, message, body);
    const request = { method: 'POST', url: new URL(secrets.outgoing), headers, body, timeout: requestTimeout };
    const { status, headers: answered } = await this.http.send(request).catch(asDeliveryError);
    if (status >= 200 && status < 300) return;
    const retryAfter = Number(answered['retry-after']) || 0;
    throw new DeliveryError(`The endpoint answered ${status}.`, status === 410 ? 'gone' : 'transient', retryAfter);
  }
}
