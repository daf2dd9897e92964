/** Outcomes and discrepancies are in the chain and the exports, and go with their decisions. */
import { expect, test, vi } from 'vitest';
import { Calls } from '../../../libs/contexts/outcomes/calls.js';
import { exported, jsonLines, verified } from '../../support/audit.js';
import { gatehouse } from '../../support/cli.js';
import { describeEachStore } from '../../support/service.js';

const day = 86_400_000;
const ran = (command) => ({ action: { kind: 'command', command } });

describeEachStore('erasing what ran', (service) => {
  async function setUp() {
    const tenant = await service.tenant();
    const { admin, agent } = tenant;
    const decision = await agent.decide('rm -r first', { session: 's' });
    await service.clock.advance(1000);
    const from = new Date().toISOString();
    await agent.report(decision, 'failed', { ...ran('rm -r second'), exit_code: 3 });
    await agent.report({}, 'ran', { ...ran('echo third'), call_id: 'c', session: 's' });
    const [changed, unasked] = (await admin.ok('GET', '/v1/discrepancies?order=asc')).items;
    const statusOf = async ({ done }) => (await admin.ok('GET', `/v1/exports/${done.id}`)).status;
    /** Which of the three commands are still in the log, which must verify. */
    async function left() {
      const { text } = await exported(admin, { format: 'jsonl' });
      expect((await verified(admin, text)).valid).toBe(true);
      return ['first', 'second', 'third'].filter((word) => text.includes(` ${word}`));
    }
    return { ...tenant, decision, from, changed, unasked, statusOf, left };
  }

  test('each format has them, and so has the story', async () => {
    const { admin, decision, left } = await setUp();
    expect(await left()).toEqual(['first', 'second', 'third']);
    expect((await gatehouse(['sessions', 'show', 's'], { as: admin })).stdout).toContain(
      'rm -r first\n  Ran instead: rm -r second\n',
    );
    expect((await exported(admin, { format: 'csv' })).text).toMatch(/"withdrawn",.*,"failed",3,"ran_unanswered",\r\n$/);
    const records = jsonLines((await exported(admin, { format: 'ocsf' })).text);
    expect(
      records.map(({ activity_name, metadata }) => [activity_name, metadata.correlation_uid === decision.id]),
    ).toEqual([
      ['Evaluate', true],
      ['Execute', true],
      ['Reconcile', true],
      ['Settle', true],
      ['Reconcile', false],
    ]);
    expect(records[1]).toMatchObject({ status_id: 2, status_code: '3' });
    expect(records[4]).toMatchObject({
      is_alert: true,
      resources: [{ name: 'echo third' }],
      unmapped: { kind: 'ran_unasked' },
    });
  });

  test('a decision takes its outcome and its discrepancy with it, and an export that holds only those', async () => {
    const { admin, agent, decision, from, changed, statusOf, left } = await setUp();
    const [late, table] = [
      await exported(admin, { format: 'jsonl', from }),
      await exported(admin, { format: 'csv', from }),
    ];
    expect((await admin.request('DELETE', `/v1/discrepancies/${changed.id}`)).body.detail).toContain(decision.id);
    await admin.ok('POST', '/v1/erasures', { decision_id: decision.id });

    expect([await statusOf(late), await statusOf(table), await left()]).toEqual(['withdrawn', 'done', ['third']]);
    expect(await admin.events('outcome')).toMatchObject([{ data: null }]);
    expect((await agent.request('POST', '/v1/outcomes', { decision_id: decision.id, status: 'ran' })).status).toBe(410);
    await service.restart({ rebuild: true });
    expect(await admin.ok('GET', '/v1/sessions/s')).toMatchObject({ items: [], discrepancies: 1 });
  });

  test('a report that comes after an erasure, or in the middle of one, brings no text back', async () => {
    const { admin, agent } = await service.tenant();
    const erase = ({ id }) => admin.ok('POST', '/v1/erasures', { decision_id: id });
    const report = (call_id) =>
      agent.request('POST', '/v1/outcomes', { call_id, status: 'ran', ...ran('echo missed') });
    await erase(await agent.decide('echo missed', { call_id: 'late' }));
    expect((await report('late')).status).toBe(410);

    const racing = await agent.decide('ls', { call_id: 'racing' });
    const calls = service.get(Calls);
    const find = calls.find.bind(calls);
    vi.spyOn(calls, 'find').mockImplementationOnce((...given) => find(...given).finally(() => erase(racing)));
    expect((await report('racing')).status).toBe(410);
    expect(JSON.stringify(await admin.events())).not.toMatch(/missed|outcome.reported/);
  });

  test("an erasure keeps its text out of its call's other decisions, and hides nothing of another session", async () => {
    const { admin, agent } = await service.tenant();
    const call = { call_id: 'c', session: 'one' };
    const [erased, kept] = [await agent.decide('echo missed', call), await agent.decide('ls', call)];
    await admin.ok('POST', '/v1/erasures', { decision_id: erased.id });
    const actions = ['echo missed', 'ls'].map((command) => ran(command).action);
    expect(await agent.report({}, 'ran', { ...call, actions })).toMatchObject({
      outcomes: [{ decision_id: kept.id }],
      discrepancies: [],
    });
    expect((await agent.report({}, 'ran', { ...call, session: 'two' })).discrepancies).toMatchObject([
      { kind: 'ran_unasked' },
    ]);
  });

  test('a call that ran unasked is erased by itself', async () => {
    const { admin, from, unasked, statusOf, left } = await setUp();
    const file = await exported(admin, { format: 'ocsf', from });
    expect((await gatehouse(['discrepancies', 'erase', unasked.id], { as: admin })).code).toBe(0);
    expect([await statusOf(file), await left()]).toEqual(['withdrawn', ['first', 'second']]);
    expect(await admin.ok('GET', '/v1/decisions/count')).toMatchObject({ count: 1, erased: { on_request: 0 } });
    expect((await admin.request('DELETE', `/v1/discrepancies/${unasked.id}`)).status).toBe(404);
  });

  test('retention takes them all', async () => {
    const { admin, left } = await setUp();
    await admin.ok('PUT', '/v1/retention', { days: 2 });
    await service.clock.advance(day);
    expect(await left()).toHaveLength(3);
    await service.clock.advance(2 * day);
    expect(await left()).toEqual([]);
    expect(await admin.events('erasure')).toMatchObject([{ data: { decisions: 1 } }]);
    expect((await admin.request('GET', '/v1/sessions/s')).status).toBe(404);
  });
});
