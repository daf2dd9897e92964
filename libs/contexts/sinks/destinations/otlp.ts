/** OpenTelemetry logs, over HTTP as JSON. */
import { z } from 'zod';
import type { ConfigOf } from '../configs.js';
import { joined, usualMaxBytes, type Destination, type Envelope, type SinkId } from './destination.js';
import { answerBytes, answerOf, ownHeaders, succeeded, type Receiver } from './receiver.js';

const Status = z.object({ message: z.string() });
const PartialSuccess = z.object({
  partialSuccess: z.object({ rejectedLogRecords: z.coerce.number().int(), errorMessage: z.string().optional() }),
});

const attribute = (key: string, stringValue: string) => ({ key, value: { stringValue } });

/** The body is JSON text, not a map: OTLP has no null, and the text can still be checked against its hash. */
const logRecord = (json: string, { seq, id, type, at }: Envelope) => ({
  timeUnixNano: `${Date.parse(at)}000000`,
  severityNumber: 9,
  severityText: 'INFO',
  eventName: `gatehouse.${type}`,
  body: { stringValue: json },
  attributes: [
    attribute('log.record.uid', id),
    attribute('gatehouse.event.type', type),
    { key: 'gatehouse.event.seq', value: { intValue: String(seq) } },
  ],
});

export function otlp({ tenantId }: SinkId, config: ConfigOf<'otlp'>, receiver: Receiver): Destination {
  async function post(resourceLogs: string) {
    const url = new URL(config.url);
    url.pathname = `${url.pathname.replace(/(?:\/v1\/logs)?\/*$/, '')}/v1/logs`;
    const headers = { ...ownHeaders(config), 'content-type': 'application/json' };
    const body = `{"resourceLogs":[${resourceLogs}]}`;
    const answer = await receiver.request({ method: 'POST', url, headers, body, maxBytes: answerBytes });
    if (!succeeded(answer)) throw receiver.failure(answer, answerOf(answer, Status)?.message);
    return answerOf(answer, PartialSuccess)?.partialSuccess;
  }

  const resource = JSON.stringify({
    attributes: [attribute('service.name', 'gatehouse'), attribute('gatehouse.tenant.id', tenantId)],
  });
  const scope = JSON.stringify({ name: `gatehouse.${config.format ?? 'events'}` });
  return {
    maxBytes: usualMaxBytes,
    encode: (json, event) => JSON.stringify(logRecord(json, event)),
    async send(batch) {
      const records = joined(batch, ',');
      const partial = await post(`{"resource":${resource},"scopeLogs":[{"scope":${scope},"logRecords":[${records}]}]}`);
      if (!partial || partial.rejectedLogRecords <= 0) return undefined;
      // The protocol forbids sending these again, and does not say which they were.
      const count = Math.min(partial.rejectedLogRecords, batch.items.length);
      const why = partial.errorMessage ? `: ${receiver.quote(partial.errorMessage)}` : '.';
      return { count, message: `The endpoint dropped ${count} of the events ${batch.first} to ${batch.last}${why}` };
    },
    test: () => post(''),
  };
}
