/** Splunk's HTTP Event Collector, with indexer acknowledgment if the token has it on. */
import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import type { Incoming } from '#outbound';
import type { ConfigOf } from '../configs.js';
import { joined, SinkError, usualMaxBytes, type Destination, type SinkId } from './destination.js';
import { answerBytes, answerOf, succeeded, type Receiver } from './receiver.js';

const Reply = z.object({ text: z.string(), code: z.number(), ackId: z.number() }).partial();
const Acks = z.object({ acks: z.record(z.string(), z.boolean()) });

/** Milliseconds. Splunk also says false of a batch that it has lost, so the wait must end. */
const ackWait = { first: 50, longest: 2000, inAll: 120_000 };

export function splunk({ id, tenantId }: SinkId, config: ConfigOf<'splunk'>, receiver: Receiver): Destination {
  const wrapped = (json: string, time: number, sourcetype: string) => {
    const metadata = { time: time / 1000, source: 'gatehouse', sourcetype, index: config.index ?? undefined };
    return `${JSON.stringify({ ...metadata, fields: { tenant_id: tenantId } }).slice(0, -1)},"event":${json}}`;
  };

  async function post(endpoint: 'event' | 'ack', body: string, more?: Record<string, string>) {
    const url = new URL(config.url);
    url.pathname = `${url.pathname.replace(/\/services\/collector.*|\/+$/, '')}/services/collector/${endpoint}`;
    const headers = {
      authorization: `Splunk ${config.token}`,
      'content-type': 'application/json',
      'x-splunk-request-channel': id,
      ...more,
    };
    const answer = await receiver.request({ method: 'POST', url, headers, body, maxBytes: answerBytes });
    if (succeeded(answer)) return answer;
    // Its `invalid-event-number` counts from 0 or from 1, by the error. So all of the batch is sent again.
    const { text, code } = answerOf(answer, Reply) ?? {};
    throw receiver.failure(answer, text && (code === undefined ? text : `${text} (code ${code}).`));
  }

  /** Only the node that took the batch knows its id, and a load balancer finds that node by a cookie. */
  async function untilIndexed(ackId: number, { headers }: Incoming) {
    const cookie = headers['set-cookie']?.map((line) => line.split(';')[0]).join('; ');
    const deadline = performance.now() + ackWait.inAll;
    for (let wait = ackWait.first; performance.now() < deadline; wait = Math.min(wait * 2, ackWait.longest)) {
      await setTimeout(wait, undefined, { signal: receiver.signal });
      const answer = await post('ack', JSON.stringify({ acks: [ackId] }), cookie ? { cookie } : {});
      if (answerOf(answer, Acks)?.acks[ackId]) return;
    }
    throw new SinkError(`Splunk did not confirm within ${ackWait.inAll / 1000} seconds that it had indexed.`, 'busy');
  }

  const sourcetype = config.sourcetype ?? `gatehouse:${config.format ?? 'events'}`;
  return {
    maxBytes: usualMaxBytes,
    encode: (json, { at }) => wrapped(json, Date.parse(at), sourcetype),
    async send(batch) {
      const answer = await post('event', joined(batch, '\n'));
      const ackId = answerOf(answer, Reply)?.ackId;
      if (ackId !== undefined) await untilIndexed(ackId, answer);
    },
    // An empty request would not try the index.
    test: () =>
      post('event', wrapped(JSON.stringify({ type: 'sink.test', sink_id: id }), Date.now(), 'gatehouse:test')),
  };
}
