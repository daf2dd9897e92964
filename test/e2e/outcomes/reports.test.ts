/** Reports of what ran, and the discrepancies that they show. */
import { expect, test } from 'vitest';
import { createClient } from '#client';
import { eventually } from '../../support/programs.js';
import { describeEachStore } from '../../support/service.js';

const command = (text, more = {}) => ({ kind: 'command', command: text, ...more });
const write = (path, more = {}) => ({ kind: 'file', operation: 'write', path, ...more });
const token = (letters) => ['ghp', letters.repeat(9)].join('_');
const kindsIn = ({ discrepancies }) => discrepancies.map(({ kind }) => kind);

describeEachStore('outcomes', (service) => {
  async function setUp(policy = '') {
    const tenant = await service.tenant();
    await tenant.publish(`approvals: { deny: ["helm uninstall *"], timeout: 60 }\n${policy}`);
    return {
      ...tenant,
      onCall: (call_id, more = {}) => tenant.agent.report({}, 'ran', { call_id, ...more }),
      found: async (query = '') => (await tenant.auditor.ok('GET', `/v1/discrepancies?order=asc&${query}`)).items,
      story: ({ id }) => tenant.auditor.ok('GET', `/v1/decisions/${id}`),
    };
  }

  test('a report is recorded once, however often and however close together it is sent', async () => {
    const { agent, auditor, story, onCall, found } = await setUp();
    const [allowed, denied] = [await agent.decide('make'), await agent.decide('helm uninstall a')];
    const copies = () =>
      Promise.all(
        [1, 2, 3].flatMap(() => [
          agent.report(allowed, 'failed', { exit_code: 2 }),
          agent.report(denied, 'ran'),
          onCall('x'),
        ]),
      );
    const receipts = await copies();
    expect(receipts[0]).toEqual({
      outcomes: [{ decision_id: allowed.id, status: 'failed', exit_code: 2 }],
      discrepancies: [],
    });
    // After a day nothing is left of the commit's own check.
    await service.sql('delete from idempotency_keys');
    expect([await agent.report(allowed, 'failed'), await agent.report(denied, 'ran')]).toEqual(receipts.slice(0, 2));

    expect((await auditor.events('outcome')).map(({ data }) => String(data.status)).sort()).toEqual(['failed', 'ran']);
    expect((await found()).map(({ kind }) => kind).sort()).toEqual(['ran_denied', 'ran_unasked']);
    expect(await story(allowed)).toMatchObject({
      outcome: 'allowed',
      execution: { status: 'failed', exit_code: 2 },
      events: [{ type: 'decision.made' }, { type: 'outcome.reported' }],
    });
  });

  test('a revoked key is refused, whether its report is new, repeated, unasked or about nothing', async () => {
    const { admin, key } = await setUp();
    for (const kind of ['new', 'repeated', 'unasked', 'unknown']) {
      const agent = await key({ role: 'agent' });
      const decision = await agent.decide('make');
      if (kind === 'repeated') await agent.report(decision, 'ran');
      await admin.ok('DELETE', `/v1/keys/${agent.id}`);
      const about =
        kind === 'unasked' ? { call_id: 'x' } : { decision_id: kind === 'unknown' ? agent.id : decision.id };
      expect((await agent.request('POST', '/v1/outcomes', { ...about, status: 'ran' })).status, kind).toBe(401);
    }
    expect([await admin.events('outcome'), await admin.events('discrepancy')]).toMatchObject([[{}], []]);
  });

  test('a later report cannot take back that something ran, but can add it', async () => {
    const { agent, story } = await setUp();
    const denied = await agent.decide('helm uninstall a');
    expect(kindsIn(await agent.report(denied, 'skipped'))).toEqual([]);
    expect(kindsIn(await agent.report(denied, 'failed'))).toEqual(['ran_denied']);
    for (const status of ['skipped', 'ran'])
      expect((await agent.report(denied, status)).outcomes[0].status).toBe('failed');
    expect(await story(denied)).toMatchObject({ execution: { status: 'failed' }, discrepancies: ['ran_denied'] });
  });

  test('what ran is judged by how its question ended', async () => {
    const { agent, approver, found, story } = await setUp();
    const [approved, refused, withdrawn, expired] = await Promise.all(
      ['a', 'b', 'c', 'd'].map((name) => agent.decide(`rm -r ${name}`)),
    );
    await approver.answer(approved, 'once');
    await approver.answer(refused, 'deny');
    await agent.ok('DELETE', `/v1/approvals/${withdrawn.approval.id}`);
    await service.clock.advance(61_000);
    const pending = await agent.decide('rm -r e');
    for (const decision of [approved, refused, withdrawn, expired, pending]) await agent.report(decision, 'ran');

    expect((await found()).map(({ kind, decision_id, action }) => [kind, decision_id, action.command])).toEqual([
      ['ran_denied', refused.id, 'rm -r b'],
      ['ran_unanswered', withdrawn.id, 'rm -r c'],
      ['ran_unanswered', expired.id, 'rm -r d'],
      ['ran_unanswered', pending.id, 'rm -r e'],
    ]);
    expect((await story(pending)).outcome).toBe('withdrawn');
  });

  test('a question at the terminal, and what is only monitored, may run', async () => {
    const { agent, publish, story } = await setUp();
    await publish(
      'approvals: { host_ask: true }\nrules: [{ id: a, match: { command: make }, verdict: deny, mode: monitor }]',
    );
    const handed = await agent.decide('rm -r old', { host_can_ask: true });
    for (const decision of [handed, await agent.decide('make')])
      expect(kindsIn(await agent.report(decision, 'ran'))).toEqual([]);
    expect(await story(handed)).toMatchObject({ outcome: 'handed_to_host', execution: { status: 'ran' } });
  });

  const secretCall = (letters) => command(`curl -H "Authorization: Bearer ${token(letters)}" https://api.github.com`);
  const tool = (input) => ({ kind: 'tool', server: 's', name: 'n', arguments: input });
  test.each([
    ['another command', command('ls'), command('ls -a'), true],
    ['another kind', command('ls'), write('ls'), true],
    ['another folder', command('ls', { cwd: '/a' }), command('ls', { cwd: '/b' }), true],
    ['no folder', command('ls', { cwd: '/a' }), command('ls'), false],
    ['a folder that was not judged', command('ls'), command('ls', { cwd: '/a' }), false],
    ['the same secret', secretCall('a1B2'), secretCall('a1B2'), false],
    ['another secret', secretCall('a1B2'), secretCall('c3D4'), true],
    ['the same content', write('a', { content: 'x' }), write('a', { content: 'x' }), false],
    ['other content', write('a', { content: 'x' }), write('a', { content: 'y' }), true],
    ['no content', write('a', { content: 'x' }), write('a'), false],
    ['arguments in another order', tool({ a: 1, b: [2] }), tool({ b: [2], a: 1 }), false],
    ['other arguments', tool({ a: 1 }), tool({ a: 2 }), true],
    ['no arguments', tool({ a: 1 }), tool(undefined), false],
    ['arguments that were not judged', tool(undefined), tool({ a: 1 }), true],
    ['a large command', command(`echo ${'x'.repeat(99_000)}`), command(`echo ${'x'.repeat(99_000)}`), false],
    ['a NUL', command('echo \0'), command('echo \0'), false],
    [
      'no addresses',
      { kind: 'url', url: 'https://a.test', resolved: ['8.8.8.8'] },
      { kind: 'url', url: 'https://a.test' },
      false,
    ],
  ])('a report of %s', async (_, judged, action, differs) => {
    const { agent } = await setUp();
    const decision = await agent.decide(judged);
    expect(decision.verdict).toBe('allow');
    expect(kindsIn(await agent.report(decision, 'ran', { action }))).toEqual(differs ? ['ran_changed'] : []);
  });

  test('what ran unjudged is kept masked, without content, with what the policy makes of it', async () => {
    const { agent, auditor, onCall, found } = await setUp(
      'security: { custom_redaction_patterns: [{ pattern: "TICKET_[0-9]+" }] }',
    );
    const decision = await agent.decide('ls', { session: 's', agent: 'bot' });
    await agent.report(decision, 'ran', { action: command(`helm uninstall ${token('a1B2')} TICKET_42`) });
    const actions = [write('notes.txt', { content: 'my diary' }), command('rm -r old')];
    await onCall(token('c3D4'), { actions, session: 'TICKET_7', agent: 'other' });
    expect(await found()).toMatchObject([
      { kind: 'ran_changed', agent: 'bot', session: 's', judged: command('ls'), if_asked: { verdict: 'deny' } },
      {
        kind: 'ran_unasked',
        decision_id: null,
        agent: 'other',
        action: actions[1],
        other_actions: [write('notes.txt')],
      },
    ]);
    expect(await found('session=TICKET_7')).toMatchObject([{ if_asked: { verdict: 'ask' } }]);
    expect(JSON.stringify(await auditor.events('discrepancy'))).not.toMatch(/a1B2a1B2|c3D4c3D4|TICKET_\d|diary/);
  });

  test('a call is found by its id, within its session, even if masking has changed both', async () => {
    const { agent, onCall } = await setUp();
    const about = async (...given) => (await onCall(...given)).outcomes.map(({ decision_id }) => decision_id).sort();
    const files = await Promise.all(
      ['a', 'b'].map((path) => agent.decide(write(path), { call_id: 'c', session: 'one' })),
    );
    const other = await agent.decide('ls', { call_id: 'c', session: 'two' });
    const masked = await agent.decide('ls', { call_id: token('a1B2'), session: token('c3D4') });
    await agent.decide('ls', { call_id: token('a1B2'), session: token('e5F6') });
    const odd = await agent.decide('ls', { call_id: 'a\0\ud800', session: 'b\0' });
    expect(await about('c', { session: 'one' })).toEqual(files.map(({ id }) => String(id)).sort());
    expect(await about('c')).toEqual([other.id]);
    expect(await about(token('a1B2'), { session: token('c3D4') })).toEqual([masked.id]);
    expect(await about('a\0\ud800', { session: 'b\0' })).toEqual([odd.id]);
    expect(kindsIn(await onCall('c', { session: 'three' }))).toEqual(['ran_unasked']);
  });

  test('an id that is used again means the latest call', async () => {
    const { agent, approver, onCall, found, story } = await setUp();
    const ask = (text) => agent.decide(text, { call_id: 'call_0' });
    const denied = await ask('helm uninstall a');
    await approver.answer(await ask('rm -r old'), 'deny');
    const approved = await ask('rm -r old');
    await approver.answer(approved, 'once');
    await onCall('call_0', { action: command('rm -r old') });
    const last = await ask('ls');
    await onCall('call_0');
    expect(await found()).toEqual([]);
    expect(await Promise.all([denied, approved, last].map(story))).toMatchObject([
      { execution: null },
      { execution: { status: 'ran' } },
      { execution: { status: 'ran' } },
    ]);
  });

  test('what was refused in one folder has not run because the same was allowed in another', async () => {
    const { agent, approver, onCall } = await setUp();
    const ask = (cwd) => agent.decide(command('rm -rf ./*', { cwd }), { call_id: 'c' });
    const [denied, allowed] = [await ask('/'), await ask('/tmp/build')];
    expect(denied.verdict).toBe('deny');
    await approver.answer(allowed, 'once');
    expect(await onCall('c', { action: command('rm -rf ./*') })).toMatchObject({
      outcomes: [{ decision_id: allowed.id }],
      discrepancies: [],
    });
  });

  test('a call that was refused in one of its two folders has run although denied', async () => {
    const { agent, approver, onCall } = await setUp();
    const ask = (cwd) => agent.decide(command('rm -r old', { cwd }), { call_id: 'c' });
    const [first, second] = [await ask('/srv/a'), await ask('/srv/b')];
    await approver.answer(first, 'deny');
    await approver.answer(second, 'once');
    expect(kindsIn(await onCall('c', { action: command('rm -r old') }))).toEqual(['ran_denied']);
  });

  test('each thing that runs unjudged under one id is recorded once', async () => {
    const { agent, onCall, found } = await setUp();
    await agent.decide('ls', { call_id: 'asked' });
    for (const id of ['asked', 'unasked'])
      for (const text of ['id', 'pwd', 'id']) await onCall(id, { action: command(text) });
    expect((await found()).map(({ kind, action }) => `${kind} ${action.command}`)).toEqual([
      'ran_changed id',
      'ran_changed pwd',
      'ran_unasked id',
      'ran_unasked pwd',
    ]);
  });

  test('a call of many actions is found whole, and so is the latest of many uses of an id', async () => {
    const { agent, onCall } = await setUp();
    const actions = Array.from({ length: 40 }, (_, n) => write('a', { content: `${n}` }));
    await Promise.all(actions.map((action) => agent.decide(action, { call_id: 'many' })));
    for (const _ of ['first', 'repeat']) expect((await onCall('many', { actions })).outcomes).toHaveLength(40);
    for (let use = 0; use < 20; use++) {
      const { id } = await agent.decide(`echo ${use}`, { call_id: 'again' });
      expect(await onCall('again')).toMatchObject({ outcomes: [{ decision_id: id }], discrepancies: [] });
    }
  });

  test("an agent reports only on its own key's decisions", async () => {
    const { agent, key, story, found } = await setUp();
    const decision = await agent.decide('rm -r old', { call_id: 'c' });
    for (const other of [await key({ role: 'agent' }), (await service.tenant()).agent]) {
      expect((await other.request('POST', '/v1/outcomes', { decision_id: decision.id, status: 'ran' })).status).toBe(
        404,
      );
      expect(await other.report({}, 'ran', { call_id: 'c' })).toMatchObject({ outcomes: [] });
    }
    expect(await story(decision)).toMatchObject({ outcome: 'pending', execution: null });
    expect(await found()).toMatchObject([{ kind: 'ran_unasked' }]);
    const notADecision = { decision_id: decision.approval.id, status: 'ran' };
    expect((await agent.request('POST', '/v1/outcomes', notADecision)).status).toBe(404);
  });

  test.each([
    [{ status: 'ran' }, /decision_id: give the id/],
    [{ decision_id: 'x', status: 'ran' }, /decision_id/],
    [{ call_id: 'c', status: 'done' }, /status/],
    [{ call_id: 'c', status: 'ran', output: 'text' }, /output/],
    [{ call_id: 'c', status: 'ran', actions: Array(501).fill(command('ls')) }, /actions/],
  ])('a bad report is refused: %#', async (body, why) => {
    const { agent } = await setUp();
    expect(await agent.request('POST', '/v1/outcomes', body)).toMatchObject({
      status: 400,
      body: { detail: expect.stringMatching(why) },
    });
  });

  test('an agent that skips a call, or ends its session, no longer waits', async () => {
    const { agent, approver, key } = await setUp();
    const other = await key({ role: 'agent' });
    const skipped = await agent.decide('rm -r a');
    await agent.decide('rm -r b', { session: 'ends' });
    const kept = [
      await agent.decide('rm -r c', { session: 'goes on' }),
      await other.decide('rm -r d', { session: 'ends' }),
    ];
    await agent.report(skipped, 'skipped');
    await agent.ok('DELETE', '/v1/sessions/ends');
    await approver.ok('DELETE', '/v1/sessions/goes%20on');
    const { items } = await approver.ok('GET', '/v1/approvals?status=pending');
    expect(items.map(({ decision_id }) => decision_id).sort()).toEqual(kept.map(({ id }) => String(id)).sort());
  });

  test('the client runs what is permitted, and reports in the background', async () => {
    const { agent, auditor } = await setUp();
    const { perform } = agent.client;
    expect(await perform({ action: command('ls') }, () => 'listed')).toBe('listed');
    await expect(perform({ action: command('make') }, () => Promise.reject(new Error('broke')))).rejects.toThrow(
      'broke',
    );
    await expect(perform({ action: command('rm -r x') }, () => expect.unreachable(), { wait: 1 })).rejects.toThrow(
      'nobody',
    );
    await eventually(async () => (await auditor.events('outcome')).length === 3);
    expect((await auditor.ok('GET', '/v1/decisions?order=asc')).items).toMatchObject([
      { execution: { status: 'ran' } },
      { execution: { status: 'failed' } },
      { execution: { status: 'skipped' }, outcome: 'withdrawn' },
    ]);
    expect(
      await createClient({ url: agent.url, key: 'wrong' }).report({ call_id: 'c', status: 'ran' }),
    ).toBeUndefined();
  });
});
