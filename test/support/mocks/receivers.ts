/** Receivers of sinks, each holding a request to what its protocol documents. Each lasts for one test. */
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import type { Reply } from './mock-server.js';
import { respondWith, startStubServer, type Seen } from './stub-server.js';

/** `records` is what it has taken. A `fault` answers in its place, unless that returns nothing. */
async function startReceiver<State>(state: State, take: (request: Seen, records: any[]) => Reply) {
  const receiver = Object.assign(state as State & object, {
    records: [] as any[],
    maxBytes: 1_000_000,
    /** Requests that have arrived and not ended, and the most that there have been at once. */
    open: { now: 0, most: 0 },
    fault: undefined as ((request: Seen) => Reply | void | Promise<Reply | void>) | undefined,
  });
  const { url, seen, close } = await startStubServer(async (response, request, count) => {
    receiver.open.most = Math.max(receiver.open.most, ++receiver.open.now);
    response.on('close', () => receiver.open.now--);
    const tooLarge = Buffer.byteLength(request.body) > receiver.maxBytes && { status: 413 };
    const reply: Reply = (await receiver.fault?.(request)) || tooLarge || take(request, receiver.records);
    respondWith(reply.status ?? 200, reply.body ?? '', reply.headers)(response, request, count);
  });
  onTestFinished(close);
  return Object.assign(receiver, { url, seen });
}

export const hang = () => new Promise<never>(() => {});

export const startWebhook = () =>
  startReceiver({}, ({ body }, records) => {
    records.push(...JSON.parse(body).events);
    return { status: 204 };
  });

const HecEvent = z.strictObject({
  time: z.number().max(1e11, 'seconds, not milliseconds'),
  source: z.string(),
  sourcetype: z.string(),
  index: z.string().optional(),
  fields: z.record(z.string(), z.string()),
  event: z.record(z.string(), z.unknown()),
});

export function startSplunk({ acks = false } = {}) {
  const hec = {
    token: crypto.randomUUID() as string,
    indexes: ['main', 'audit'],
    /** While false, a batch is accepted and then lost, and its acknowledgment never comes. */
    indexing: true,
    refuses: (_event: any) => false,
  };
  const indexed: boolean[] = [];
  const error = (status: number, code: number, text: string, more = {}) => ({ status, body: { text, code, ...more } });
  return startReceiver(hec, ({ path, headers, body }, records) => {
    if (!/^\/services\/collector\/(event|ack)$/.test(path)) return error(404, 404, 'Not found');
    if (!headers.authorization?.startsWith('Splunk ')) return error(401, 3, 'Invalid authorization');
    if (headers.authorization !== `Splunk ${hec.token}`) return error(403, 4, 'Invalid token');
    if (acks && !z.guid().safeParse(headers['x-splunk-request-channel']).success)
      return error(400, 10, 'Data channel is missing');
    if (path.endsWith('/ack')) {
      if (!acks) return error(400, 14, 'ACK is disabled');
      const known = (id: number) => [id, headers.cookie === 'node=7' && indexed[id]];
      return { body: { acks: Object.fromEntries(JSON.parse(body).acks.map(known)) } };
    }
    if (!body) return error(400, 5, 'No data');
    for (const [number, line] of body.split('\n').entries()) {
      const { data } = HecEvent.safeParse(JSON.parse(line));
      const at = { 'invalid-event-number': number };
      if (!data || hec.refuses(data.event)) return error(400, 6, 'Invalid data format', at);
      if (!hec.indexes.includes(data.index ?? 'main'))
        return error(400, 7, 'Incorrect index', { 'invalid-event-number': number + 1 });
      if (hec.indexing) records.push(data);
    }
    const ackId = acks ? indexed.push(hec.indexing) - 1 : undefined;
    return { headers: { 'set-cookie': 'node=7; Path=/' }, body: { text: 'Success', code: 0, ackId } };
  });
}

const int64 = z.string().regex(/^\d+$/);
const AnyValue = z.union([z.strictObject({ stringValue: z.string() }), z.strictObject({ intValue: int64 })]);
const attributes = z.array(z.strictObject({ key: z.string(), value: AnyValue }));
const LogRecord = z.strictObject({
  timeUnixNano: int64.length(19),
  severityNumber: z.int().min(1).max(24),
  severityText: z.string(),
  eventName: z.string(),
  body: AnyValue,
  attributes,
});
const ScopeLogs = z.strictObject({ scope: z.strictObject({ name: z.string() }), logRecords: z.array(LogRecord) });
const ExportLogs = z.strictObject({
  resourceLogs: z.array(z.strictObject({ resource: z.strictObject({ attributes }), scopeLogs: z.array(ScopeLogs) })),
});

export const startOtlp = () =>
  startReceiver({}, ({ path, headers, body }, records) => {
    if (!path.endsWith('/v1/logs')) return { status: 404 };
    if (headers['content-type'] !== 'application/json') return { status: 415 };
    const { data, error } = ExportLogs.safeParse(JSON.parse(body));
    if (!data) return { status: 400, body: { code: 3, message: error.message } };
    for (const { resource, scopeLogs } of data.resourceLogs)
      records.push(...scopeLogs.flatMap(({ logRecords }) => logRecords.map((record) => ({ ...record, resource }))));
    return { body: { partialSuccess: {} } };
  });
