/** Retention's warnings about what a sink has not taken. */
import { beforeEach, expect, test } from 'vitest';
import { gatehouse } from '../../support/cli.js';
import { loopback } from '../../support/mocks/mock-server.js';
import { startWebhook } from '../../support/mocks/receivers.js';
import { useService } from '../../support/service.js';
import { addSink } from '../../support/sinks.js';

const service = useService({ env: loopback });
// Retention runs on the hour, so each test starts far from one.
beforeEach(() => service.clock.set((Math.ceil(Date.now() / 3_600_000) + 0.5) * 3_600_000));
const hoursUntil = (time) => Math.floor((Date.parse(time) - Date.now()) / 3_600_000);

/** One decision that the sink has taken, and one that it has not. */
async function sinkThatIsDown() {
  const receiver = await startWebhook();
  const sink = await addSink(service, { kind: 'webhook', name: 'siem', url: receiver.url });
  await sink.agent.decide('echo taken');
  await sink.settled();
  receiver.fault = () => ({ status: 503 });
  await sink.agent.decide('echo untaken');
  const kept = async () =>
    (await sink.auditor.events('decision')).flatMap(({ data }) => data?.request.action.command ?? []);
  return { ...sink, receiver, kept, warnings: () => sink.auditor.events('sink.retention_warned') };
}

test('warns a day ahead, once, and then erases on time', async () => {
  const { admin, sinkId, receiver, kept, warnings, settled } = await sinkThatIsDown();
  await admin.ok('PUT', '/v1/retention', { days: 5 });
  await service.clock.advance('3d');
  expect([await warnings(), (await settled()).retention_erases_at]).toEqual([[], null]);

  await service.clock.advance('25h');
  const { retention_erases_at: erases_at } = await settled();
  expect(hoursUntil(erases_at)).toBe(24);
  expect(await warnings()).toMatchObject([{ data: { sink_id: sinkId, erases_at } }]);
  expect((await admin.ok('GET', '/v1/retention')).sinks_behind).toEqual([
    { id: sinkId, name: 'siem', due: 0, erases_at },
  ]);
  expect((await admin.request('GET', '/metrics')).text).toMatch(/sinks_retention_warned\{kind="webhook".* 1$/m);

  await service.clock.set(Date.parse(erases_at) + 1000);
  expect([await kept(), (await warnings()).length]).toEqual([[], 1]);
  receiver.fault = undefined;
  await service.clock.advance('1m');
  expect(receiver.records.findLast(({ type }) => type === 'decision.made').data).toBeNull();
});

test('a shorter retention says what the sink would lose, and holds that back for a day', async () => {
  const { admin, receiver, kept, warnings, settled } = await sinkThatIsDown();
  await service.clock.advance('10d');
  const { stderr } = await gatehouse(['retention', 'set', '5'], { as: admin });
  expect(stderr).toContain('the sink "siem" has not taken 1 decision(s) that are past the cut-off');

  await admin.ok('PUT', '/v1/retention', { days: 5 });
  await service.clock.advance('1h');
  await service.clock.advance('23h');
  expect([await kept(), (await warnings()).length]).toEqual([['echo untaken'], 1]);

  receiver.fault = undefined;
  await service.clock.advance('1m');
  expect(JSON.stringify(receiver.records)).toContain('echo untaken');
  expect((await settled()).retention_erases_at).toBeNull();
  await service.clock.advance('1h');
  expect(await kept()).toEqual([]);
});

test('holds back a decision that the sink has taken while it lacks the answer', async () => {
  const receiver = await startWebhook();
  const { admin, agent, approver, auditor, settled } = await addSink(service, { kind: 'webhook', url: receiver.url });
  const asked = await agent.decide('rm -r x');
  await settled();
  receiver.fault = () => ({ status: 503 });
  await approver.answer(asked, 'once');
  await service.clock.advance('10d');
  expect((await admin.ok('PUT', '/v1/retention', { days: 5 })).sinks_behind).toMatchObject([{ due: 1 }]);
  await service.clock.advance('1h');
  expect(await auditor.events('approval.settled')).toMatchObject([{ data: { status: 'approved' } }]);
});

test('holds back a decision that the sink has taken while it lacks the outcome, and a call that ran unasked', async () => {
  const receiver = await startWebhook();
  const { admin, agent, auditor, settled } = await addSink(service, { kind: 'webhook', url: receiver.url });
  const allowed = await agent.decide('ls');
  await settled();
  receiver.fault = () => ({ status: 503 });
  await agent.report(allowed, 'ran');
  await agent.report({}, 'ran', { call_id: 'c' });
  await service.clock.advance('10d');
  expect((await admin.ok('PUT', '/v1/retention', { days: 5 })).sinks_behind).toMatchObject([{ due: 2 }]);
  await service.clock.advance('1h');
  expect(await auditor.events('erasure')).toEqual([]);
});

test('under a retention of one day, a short lag is no cause for a warning, and a day down loses nothing', async () => {
  const { admin, kept, warnings } = await sinkThatIsDown();
  await admin.ok('PUT', '/v1/retention', { days: 1 });
  await service.clock.advance('2h');
  expect(await warnings()).toEqual([]);
  await service.clock.advance('11h');
  await service.clock.advance('17h');
  expect([await kept(), (await warnings()).length]).toEqual([['echo untaken'], 1]);
});
