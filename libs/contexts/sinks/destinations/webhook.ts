/** `{events: […]}`, signed as Standard Webhooks specifies. */
import { randomUUID } from 'node:crypto';
import { webhookHeaders } from '#outbound';
import type { ConfigOf } from '../configs.js';
import { joined, usualMaxBytes, type Destination, type SinkId } from './destination.js';
import { ownHeaders, succeeded, type Receiver } from './receiver.js';

export function webhook({ id }: SinkId, config: ConfigOf<'webhook'>, receiver: Receiver): Destination {
  async function post(messageId: string, records: string) {
    const body = Buffer.from(`{"events":[${records}]}`);
    const headers = { ...ownHeaders(config), ...webhookHeaders(config.secret ?? '', messageId, body) };
    const answer = await receiver.request({ method: 'POST', url: new URL(config.url), headers, body });
    if (!succeeded(answer)) throw receiver.failure(answer);
  }
  return {
    maxBytes: usualMaxBytes,
    encode: (json) => json,
    send: (batch) => post(`events_${id}_${batch.first}_${batch.last}`, joined(batch, ',')),
    test: () => post(`test_${randomUUID()}`, ''),
  };
}
