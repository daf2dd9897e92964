/** Splunk and OTLP, against mocks that hold requests to the documented formats and limits. */
import { describe, expect, test } from 'vitest';
import { loopback } from '../../support/mocks/mock-server.js';
import { startOtlp, startSplunk } from '../../support/mocks/receivers.js';
import { eventually } from '../../support/programs.js';
import { useService } from '../../support/service.js';
import { addSink } from '../../support/sinks.js';

const service = useService({ env: loopback });

describe('Splunk', () => {
  const sinkTo = (hec, more = {}) => addSink(service, { kind: 'splunk', url: hec.url, token: hec.token, ...more });
  const eventsIn = (hec) => hec.records.map(({ event }) => event);

  test.each(['', '/', '/services/collector', '/services/collector/event'])('takes the log at "%s"', async (path) => {
    const hec = await startSplunk();
    const { id, auditor, settled } = await sinkTo(hec, { url: hec.url + path, index: 'audit' });
    await settled();
    const metadata = { source: 'gatehouse', sourcetype: 'gatehouse:events', index: 'audit', fields: { tenant_id: id } };
    expect(hec.records).toEqual(
      (await auditor.events()).map((event) => ({ ...metadata, time: Date.parse(event.at) / 1000, event })),
    );
  });

  test('takes OCSF', async () => {
    const hec = await startSplunk();
    const { agent, settled } = await sinkTo(hec, { format: 'ocsf' });
    await agent.decide('rm -rf /');
    await settled();
    expect(hec.records).toMatchObject([{ sourcetype: 'gatehouse:ocsf', event: { class_uid: 6003, action: 'Denied' } }]);
  });

  test('names an expired token, and a new one goes on from the cursor', async () => {
    const hec = await startSplunk();
    const { sinks, sinkId, agent, auditor, settled } = await sinkTo(hec);
    await settled();
    hec.token = 'the-next-token';
    await agent.decide('ls');
    expect(await settled()).toMatchObject({
      last_error: 'The endpoint answered 403: Invalid token (code 4).',
      last_error_cause: 'credentials',
    });
    await sinks.update(sinkId, { token: hec.token });
    expect((await settled()).state).toBe('working');
    expect(eventsIn(hec)).toEqual(await auditor.events());
    expect(eventsIn(hec).at(-1).data.changed).toEqual(['token']);
  });

  test('is tested with its index', async () => {
    const hec = await startSplunk();
    const { sinks, sinkId } = await sinkTo(hec, { index: 'other' });
    expect(await sinks.test(sinkId)).toEqual({ delivered: false, error: expect.stringContaining('Incorrect index') });
    await sinks.update(sinkId, { index: null });
    expect(await sinks.test(sinkId)).toEqual({ delivered: true, error: null });
    expect(hec.records).toContainEqual(expect.objectContaining({ sourcetype: 'gatehouse:test' }));
  });

  test('loses nothing while its index is wrong, or an event is refused', async () => {
    const hec = await startSplunk();
    const { sinks, sinkId, auditor, settled } = await sinkTo(hec, { index: 'other' });
    await service.clock.advance('1m');
    hec.refuses = ({ seq }) => seq === 3;
    await sinks.update(sinkId, { index: 'audit' });
    expect(await settled()).toMatchObject({ state: 'failing', delivered_seq: 0 });
    hec.refuses = () => false;
    await service.clock.advance('1m');
    const log = await auditor.events();
    expect(eventsIn(hec).slice(-log.length)).toEqual(log);
  });

  test('gets a record without its data if it keeps refusing that one with a 400', async () => {
    const hec = await startSplunk();
    hec.refuses = (event) => JSON.stringify(event).length > 100_000;
    const { agent, settled } = await sinkTo(hec);
    await agent.decide(`echo ${'x'.repeat(200_000)}`);
    await settled();
    await service.clock.advance('1m');
    expect(await settled()).toMatchObject({ state: 'working', rejected: 1 });
    expect(eventsIn(hec).at(-1)).toMatchObject({ type: 'decision.made', truncated: true });
  });

  test('gets a large record whole after a spell of 400s that had another cause', async () => {
    const hec = await startSplunk();
    const { agent, settled } = await sinkTo(hec);
    await settled();
    let refusals = 3;
    hec.fault = () => (refusals-- > 0 ? { status: 400 } : undefined);
    await agent.decide(`echo ${'x'.repeat(200_000)}`);
    await settled();
    await service.clock.advance('1m');
    expect(await settled()).toMatchObject({ state: 'working', rejected: 0 });
    expect(eventsIn(hec).at(-1).data.request.action.command).toHaveLength(200_005);
  });

  test('cannot put what is in its address into the error', async () => {
    const hec = await startSplunk();
    const secrets = [btoa('someone:pass@word'), 'pass@word', 'path=secret'];
    hec.fault = () => ({ status: 400, body: { text: secrets.join(' and ') } });
    const { settled } = await sinkTo(hec, { url: `${hec.url.replace('//', '//someone:pass%40word@')}/path%3Dsecret` });
    expect((await settled()).last_error).toBe('The endpoint answered 400: *** and *** and ***');
  });

  test('with acknowledgment moves the cursor only once a batch is indexed, and gets a lost one again', async () => {
    const hec = await startSplunk({ acks: true });
    const { sinks, sinkId, agent, auditor, settled } = await sinkTo(hec);
    expect((await settled()).lag_events).toBe(0);
    hec.indexing = false;
    const before = hec.seen.length;
    await agent.decide('ls');
    await eventually(() => hec.seen.length > before + 2);
    expect((await sinks.get(sinkId)).lag_events).toBe(1);
    hec.indexing = true;
    await service.clock.advance('2m');
    await service.clock.advance('1m');
    expect(eventsIn(hec)).toEqual(await auditor.events());
  });

  test('is not mistaken for its web interface', async () => {
    const hec = await startSplunk();
    hec.fault = () => ({ body: '<!DOCTYPE html><title>Sign in</title>' });
    const { settled } = await sinkTo(hec);
    expect(await settled()).toMatchObject({ delivered_seq: 0, last_error: expect.stringContaining('a web page') });
  });
});

describe('OTLP', () => {
  test.each([
    ['', '/v1/logs'],
    ['/otlp/', '/otlp/v1/logs'],
    ['/v1/logs', '/v1/logs'],
  ])('takes the log at "%s"', async (given, path) => {
    const collector = await startOtlp();
    const settings = { kind: 'otlp', url: collector.url + given, headers: { 'X-Team': 'red' } };
    const { id, sinks, sinkId, auditor, settled } = await addSink(service, settings);
    await settled();
    expect((await sinks.test(sinkId)).delivered).toBe(true);
    const events = await auditor.events();
    expect(collector.records.map(({ body }) => JSON.parse(body.stringValue))).toEqual(events);
    expect(collector.seen[0]).toMatchObject({ path, headers: { 'x-team': 'red' } });
    expect(collector.records[0]).toMatchObject({
      timeUnixNano: String(BigInt(Date.parse(events[0].at)) * 1_000_000n),
      eventName: 'gatehouse.tenant.created',
      attributes: expect.arrayContaining([{ key: 'gatehouse.event.seq', value: { intValue: '1' } }]),
      resource: { attributes: expect.arrayContaining([{ key: 'gatehouse.tenant.id', value: { stringValue: id } }]) },
    });
  });

  test.each([
    [{ rejectedLogRecords: '2', errorMessage: 'too old' }, 2, expect.stringMatching(/dropped 2 of .*: too old/)],
    [{ rejectedLogRecords: '0', errorMessage: 'only a warning' }, 0, null],
  ])('does not get a partial success again: %j', async (partialSuccess, rejected, last_rejection) => {
    const collector = await startOtlp();
    collector.fault = () => ({ body: { partialSuccess } });
    const { settled } = await addSink(service, { kind: 'otlp', url: collector.url });
    await service.clock.advance('1m');
    expect(await settled()).toMatchObject({ state: 'working', lag_events: 0, rejected, last_rejection });
    expect(collector.seen).toHaveLength(1);
  });

  test('has its secrets taken out of what it answers, and none is at rest', async () => {
    const collector = await startOtlp();
    collector.fault = ({ path, headers }) => ({
      status: 400,
      body: { message: `No ${path} for ${String(headers['x-key'])} or ${headers.authorization}\0` },
    });
    const secrets = { url: `${collector.url}/hush-path`, token: 'hush-token', headers: { 'x-key': 'hush-header' } };
    const { settled } = await addSink(service, { kind: 'otlp', ...secrets });
    expect((await settled()).last_error).toMatch(/^The endpoint answered 400: No \/\*\*\*\/v1\/logs for \*\*\* or/);
    for (const table of ['events', 'sinks', 'sink_secrets', 'sink_errors', 'sink_cursors'])
      expect(JSON.stringify(await service.sql(`select * from ${table}`)), table).not.toContain('hush');
  });
});
