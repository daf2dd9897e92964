/** Order, cursors, outages and batch sizes, shown with a webhook. */
import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import { exported, jsonLines } from '../../support/audit.js';
import { chainFaults } from '../../support/chain.js';
import { loopback } from '../../support/mocks/mock-server.js';
import { hang, startWebhook } from '../../support/mocks/receivers.js';
import { eventually } from '../../support/programs.js';
import { describeEachStore, useService } from '../../support/service.js';
import { addSink, seqsOf } from '../../support/sinks.js';

async function webhookOn(service, settings = {}, tenant?) {
  const receiver = await startWebhook();
  return { ...(await addSink(service, { kind: 'webhook', url: receiver.url, ...settings }, tenant)), receiver };
}

const longCommand = (length) => `echo ${'lorem ipsum '.repeat(length / 12)}`;

describeEachStore(
  'a sink',
  (service) => {
    test('gets the whole log, signed and as the API gives it, and then each new event', async () => {
      const { receiver, secret, agent, auditor, settled } = await webhookOn(service);
      await settled();
      await agent.decide('echo "héllo ✓"');
      const sink = await settled();
      const events = await auditor.events();
      expect(receiver.records).toEqual(events);
      expect(chainFaults(receiver.records)).toEqual([]);
      for (const { body, headers } of receiver.seen)
        expect(new Webhook(secret).verify(body, headers)).toEqual({ events: expect.any(Array) });
      expect(sink).toMatchObject({ state: 'working', delivered_seq: events.length, lag_events: 0, lag_seconds: 0 });
      expect(events.at(-1).type).toBe('decision.made');
    });

    test('that is down for a day shows its lag, appends nothing, and catches up with nothing lost', async () => {
      const { receiver, agent, auditor, settled } = await webhookOn(service);
      await settled();
      const before = receiver.seen.length;
      receiver.fault = () => ({ status: 503 });
      for (let quarter = 0; quarter < 4; quarter++) {
        await agent.decide('ls');
        await settled();
        await service.clock.advance('6h');
      }
      const down = await settled();
      expect(down).toMatchObject({ state: 'failing', lag_events: 4, last_error_cause: 'busy' });
      expect([down.last_error, Math.round(down.lag_seconds / 3600)]).toEqual(['The endpoint answered 503.', 24]);
      expect(Date.parse(down.next_attempt_at) - Date.now()).toBeLessThanOrEqual(60_000);
      const attempts = receiver.seen.slice(before).map(({ headers, body }) => headers['webhook-id'] + body);
      expect([attempts.length > 4, new Set(attempts).size]).toEqual([true, 1]);

      receiver.fault = undefined;
      await service.clock.advance('1m');
      expect(await settled()).toMatchObject({ state: 'working', last_error: null, failing_since: null, lag_events: 0 });
      expect(receiver.records).toEqual(await auditor.events());
    });

    test('keeps its cursor, its tokens and its pause over a rebuild', async () => {
      const { receiver, sinks, sinkId, agent, auditor, settled } = await webhookOn(service, { token: 'kept-token' });
      await settled();
      const paused = await sinks.update(sinkId, { paused: true, name: 'siem' });
      await agent.decide('ls');
      await service.restart({ rebuild: true });
      expect(await settled()).toMatchObject({ name: 'siem', state: 'paused', delivered_seq: paused.delivered_seq });
      await sinks.update(sinkId, { paused: false });
      await settled();
      expect(receiver.records).toEqual(await auditor.events());
      expect(receiver.seen.at(-1).headers.authorization).toBe('Bearer kept-token');
    });

    test('shows its lag and the cause of its failure in the metrics, which name no tenant', async () => {
      const { receiver, id, agent, settled } = await webhookOn(service);
      await settled();
      receiver.fault = () => ({ status: 401 });
      await agent.decide('ls');
      const metric = async (name, labels = '') => {
        const { text } = await service.operator.request('GET', '/metrics');
        expect(text).not.toContain(id);
        return Number(new RegExp(`^gatehouse_${name}\\{kind="webhook"${labels}.*\\} (.+)$`, 'm').exec(text)[1]);
      };
      await service.clock.advance('1h');
      expect(Math.round((await metric('sink_lag_seconds')) / 3600)).toBe(1);
      expect([await metric('sink_lag_events'), await metric('sinks_failing', ',cause="credentials"')]).toEqual([1, 1]);
      receiver.fault = undefined;
      await service.clock.advance('1m');
      expect([await metric('sink_lag_seconds'), await metric('sinks_failing', ',cause="credentials"')]).toEqual([0, 0]);
      expect(await metric('sink_records_total')).toBeGreaterThan(0);
    });
  },
  { env: loopback },
);

describe('delivery', () => {
  const service = useService({ env: loopback });

  test('starts now, or at a time', async () => {
    const tenant = await service.tenant();
    await service.clock.advance('1m');
    const start = service.clock.in(-1000);
    await tenant.agent.decide('ls');
    const [now, then] = [
      await webhookOn(service, { start: 'now' }, tenant),
      await webhookOn(service, { start }, tenant),
    ];
    await service.runJobs();
    const types = ({ receiver }) => receiver.records.map(({ type }) => type);
    expect(types(now)).toEqual(['sink.created', 'sink.created']);
    expect(types(then)).toEqual(['decision.made', 'sink.created', 'sink.created']);
  });

  test('as OCSF gives the records of an export, and passes over the events that have none', async () => {
    const { receiver, agent, approver, auditor, settled } = await webhookOn(service, { format: 'ocsf' });
    expect([(await settled()).lag_events, receiver.seen]).toEqual([0, []]);
    await approver.answer(await agent.decide('rm -r x'), 'once');
    const { text } = await exported(auditor, { format: 'ocsf' });
    expect((await settled()).lag_events).toBe(0);
    expect(receiver.records).toEqual(jsonLines(text));
    expect(receiver.records).toHaveLength(2);
  });

  test('gives an erased event as erased, and then its erasure', async () => {
    const tenant = await service.tenant();
    const { id } = await tenant.agent.decide('echo forget-me');
    await tenant.admin.ok('POST', '/v1/erasures', { decision_id: id });
    const { receiver, settled } = await webhookOn(service, {}, tenant);
    await settled();
    expect(receiver.records.slice(-3, -1)).toMatchObject([
      { id, data: null, salt: null },
      { type: 'erasure.recorded' },
    ]);
    expect(JSON.stringify(receiver.seen)).not.toContain('forget-me');
  });

  test('splits a backlog into batches under a megabyte', async () => {
    const tenant = await service.tenant();
    for (let round = 0; round < 22; round++)
      await Promise.all(Array.from({ length: 50 }, () => tenant.agent.decide(longCommand(600))));
    const { receiver, settled } = await webhookOn(service, {}, tenant);
    await settled();
    expect(seqsOf(receiver.records)).toEqual(seqsOf(await tenant.auditor.events()));
    expect(receiver.seen.filter(({ body }) => body.length > 1_000_000)).toEqual([]);
    expect(receiver.seen.length).toBeLessThan(6);
  });

  test('halves a batch that is refused as too large, and remembers the size', async () => {
    const { receiver, sinks, sinkId, agent, auditor, settled } = await webhookOn(service);
    await settled();
    receiver.maxBytes = 10_000;
    await sinks.update(sinkId, { paused: true });
    await Promise.all(Array.from({ length: 30 }, () => agent.decide(longCommand(1000))));
    await sinks.update(sinkId, { paused: false });
    await settled();
    const refused = () => receiver.seen.filter(({ body }) => body.length > receiver.maxBytes).length;
    const before = refused();
    await Promise.all(Array.from({ length: 30 }, () => agent.decide(longCommand(1000))));
    expect(await settled()).toMatchObject({ state: 'working', rejected: 0 });
    expect([before > 0, refused()]).toEqual([true, before]);
    expect(receiver.records).toEqual(await auditor.events());
  });

  test.each([
    ['events', { data: null, truncated: true }],
    ['ocsf', { unmapped: { truncated: true } }],
  ])('is not stopped by one event that is too large (%s)', async (format, shortened) => {
    const { receiver, agent, settled } = await webhookOn(service, { format });
    receiver.maxBytes = 50_000;
    const { seq } = await agent.decide(longCommand(80_000));
    await agent.decide('ls');
    const sink = await settled();
    expect(sink).toMatchObject({ state: 'working', lag_events: 0, rejected: 1 });
    expect(sink.last_rejection).toContain(`Event ${seq} was sent without its data`);
    expect(receiver.records.at(-2)).toMatchObject(shortened);
    expect(JSON.stringify(receiver.records.at(-1))).toContain('"ls"');
  });

  test('leaves nothing out for a receiver that calls everything too large', async () => {
    const { receiver, agent, auditor, settled } = await webhookOn(service);
    await settled();
    receiver.maxBytes = 10;
    await agent.decide('ls');
    expect(await settled()).toMatchObject({ state: 'failing', last_error: 'The endpoint answered 413.', rejected: 0 });
    receiver.maxBytes = 1_000_000;
    await service.clock.advance('1m');
    expect(receiver.records).toEqual(await auditor.events());
  });

  test.each([
    ['seconds', () => '600'],
    ['a date', () => new Date(Date.now() + 600_000).toUTCString()],
  ])('waits out a Retry-After in %s, unless an admin retries', async (_, retryAfter) => {
    const { receiver, sinks, sinkId, agent, settled } = await webhookOn(service);
    await settled();
    receiver.fault = () => ({ status: 429, headers: { 'retry-after': retryAfter() } });
    await agent.decide('ls');
    await settled();
    receiver.fault = undefined;
    await service.clock.advance('8m');
    expect((await settled()).state).toBe('failing');
    await sinks.retry(sinkId);
    expect((await settled()).state).toBe('working');
  });

  test('follows no redirect', async () => {
    const [{ receiver, agent, settled }, elsewhere] = [await webhookOn(service), await startWebhook()];
    receiver.fault = () => ({ status: 307, headers: { location: elsewhere.url } });
    await agent.decide('ls');
    expect((await settled()).last_error).toContain('Redirects are not followed');
    expect(elsewhere.seen).toEqual([]);
  });

  test('to a receiver that hangs holds up neither decisions nor another sink, and times out', async () => {
    const stuck = await webhookOn(service);
    await stuck.settled();
    const before = stuck.receiver.seen.length;
    stuck.receiver.fault = hang;
    const other = await webhookOn(service, {}, stuck);
    await eventually(() => stuck.receiver.seen.length > before);
    const { id } = await stuck.agent.decide('ls');
    await eventually(() => other.receiver.records.at(-1)?.id === id);
    expect(stuck.receiver.open.now).toBe(1);
    await service.clock.jump('15s');
    await eventually(async () => (await stuck.sinks.get(stuck.sinkId)).last_error?.includes('within 15 seconds'));
    stuck.receiver.fault = undefined;
    await service.clock.advance('16s');
    expect(stuck.receiver.records).toEqual(other.receiver.records);
  });

  test('that a shutdown cuts short is taken up at once, and is no failure', async () => {
    const { receiver, agent, auditor, sinks, sinkId, settled } = await webhookOn(service);
    await settled();
    const before = receiver.seen.length;
    receiver.fault = hang;
    await agent.decide('ls');
    await eventually(() => receiver.seen.length > before);
    await service.restart({ worker: false });
    expect(await sinks.get(sinkId)).toMatchObject({ state: 'working', lag_events: 1 });
    receiver.fault = undefined;
    await service.restart();
    expect(receiver.records).toEqual(await auditor.events());
  });

  test('ends with the batch on its way when the sink is removed', async () => {
    const { receiver, agent, sinks, sinkId, settled } = await webhookOn(service);
    await settled();
    receiver.fault = () => sinks.remove(sinkId);
    const { id } = await agent.decide('ls');
    await service.runJobs();
    await agent.decide('pwd');
    await service.runJobs();
    expect(receiver.records.at(-1).id).toBe(id);
    for (const table of ['sink_secrets', 'sink_cursors', 'sink_errors'])
      expect(await service.sql(`select from ${table} where sink_id = $1`, [sinkId])).toEqual([]);
  });
});
