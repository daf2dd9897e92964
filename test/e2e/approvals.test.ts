import { expect, test } from 'vitest';
import { Approval, Grant } from '#contract';
import { describeEachStore } from '../support/service.js';
import type { Api } from '../support/tenant.js';

const read = (api: Api, { approval }: { approval: { id: string } }, wait = 0) =>
  api.ok('GET', `/v1/approvals/${approval.id}?wait=${wait}`);
const inDirectory = (command: string, cwd: string) => ({ kind: 'command', command, cwd });

describeEachStore('approvals', (service) => {
  test('an ask opens an approval, and the waiting agent hears the answer', async () => {
    const { agent, approver, auditor, key } = await service.tenant();
    const decision = await agent.decide(inDirectory('rm -rf ./old', '/srv'), {
      agent: 'ci-7',
      session: 's',
      requested_by: 'ann',
    });
    const { items } = await approver.ok('GET', '/v1/approvals?status=pending');
    expect(items.map((item: unknown) => Approval.strict().parse(item))).toMatchObject([
      {
        ...decision.approval,
        decision_id: decision.id,
        agent: 'ci-7',
        action: { command: 'rm -rf ./old', cwd: '/srv' },
        reason: decision.reason,
      },
    ]);
    expect((await (await key({ role: 'agent' })).request('GET', `/v1/approvals/${decision.approval.id}`)).status).toBe(
      404,
    );

    const waiting = read(agent, decision, 60);
    await approver.answer(decision, 'once', { comment: 'fine' });
    expect(await waiting).toMatchObject({
      status: 'approved',
      choice: 'once',
      comment: 'fine',
      answered_by: { id: 'approver' },
    });
    expect((await approver.answer(decision, 'deny')).status).toBe(409);
    expect((await agent.decide(inDirectory('rm -rf ./old', '/srv'))).verdict).toBe('ask');
    expect((await auditor.events('approval')).slice(0, 2)).toMatchObject([
      { seq: decision.seq + 1, actor: { type: 'agent' } },
      { actor: { id: 'approver' } },
    ]);
  });

  test('a page of the inbox ends early at huge commands, and none is lost', async () => {
    const { agent, approver } = await service.tenant();
    const ids = [];
    for (let n = 0; n < 5; n++) ids.push((await agent.decide(`rm -r x # ${'a '.repeat(800_000)}`)).approval.id);
    for (const [query, expected] of [
      ['status=pending', ids],
      ['limit=50', ids.toReversed()],
    ] as const) {
      const first = await approver.ok('GET', `/v1/approvals?${query}`);
      const second = await approver.ok('GET', `/v1/approvals?${query}&after=${first.next}`);
      expect([first.items.length, second.next]).toEqual([3, null]);
      expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(expected);
    }
  });

  test('a page of grants ends early at huge commands, and none is lost', async () => {
    const { agent, approver } = await service.tenant();
    const ids = [];
    for (let n = 0; n < 5; n++) {
      const decision = await agent.decide(`rm -r x${n} # ${'a '.repeat(800_000)}`);
      await approver.answer(decision, 'always');
      ids.push(decision.approval.id);
    }
    const first = await approver.ok('GET', '/v1/grants');
    expect(first.items).toHaveLength(3);
    const second = await approver.ok('GET', `/v1/grants?after=${first.next}`);
    expect([...first.items, ...second.items].map(({ approval_id }) => approval_id)).toEqual(ids);
    expect(second.next).toBeNull();
  });

  test('a time that cannot be stored is refused', async () => {
    const { admin, agent, approver } = await service.tenant();
    const expires_at = '9999-12-31T23:59:59-23:00';
    const answers = [
      await approver.answer(await agent.decide('rm -r x'), 'always', { expires_at }),
      await admin.request('POST', '/v1/keys', { name: 'n', role: 'agent', expires_at }),
      await admin.request('POST', '/v1/exports', { format: 'csv', from: '0000-01-01T00:00:00Z' }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([400, 400, 400]);
  });

  test("a pairing is read by its id or its person, within the key's reach", async () => {
    const { admin, agent, key } = await service.tenant();
    const { code } = await admin.ok('POST', '/v1/pairing-codes', {});
    const pairing = await agent.ok('POST', '/v1/pairings', { code, platform: 'slack', user_id: 'U1' });
    const confined = await key({ role: 'admin', fleet: 'default' });
    for (const path of [`/v1/pairings/${pairing.id}`, '/v1/pairings/Slack/U1']) {
      expect(await admin.ok('GET', path)).toEqual(pairing);
      expect((await confined.request('GET', path)).status).toBe(404);
    }
  });

  test('no answer is a denial, recorded without anybody asking', async () => {
    const { agent, approver, auditor } = await service.tenant();
    const decision = await agent.decide('rm -r x');
    await service.clock.set(decision.approval.expires_at);
    expect(await auditor.events('approval.settled')).toHaveLength(1);
    expect((await read(agent, decision)).status).toBe('expired');
    expect((await approver.answer(decision, 'once')).status).toBe(409);
  });

  test('a backlog of time-outs is recorded once each, and spares an older approval that still has time', async () => {
    const { agent, approver, auditor, publish } = await service.tenant();
    await publish('approvals:\n  timeout: 3600');
    const patient = await agent.decide('rm -r y');
    await publish('approvals:\n  timeout: 600');
    const decisions = await Promise.all(Array.from({ length: 250 }, (_, n) => agent.decide(`rm -r x${n}`)));
    await service.clock.advance('10m');
    const ids = decisions.map(({ approval }) => approval.id);
    const settled = await auditor.events('approval.settled');
    expect(settled).toHaveLength(ids.length);
    expect(new Set(settled.map(({ data }) => data.approval_id))).toEqual(new Set(ids));
    const { items } = await approver.ok('GET', '/v1/approvals?status=expired&limit=1000');
    expect(new Set(items.map(({ id }) => id))).toEqual(new Set(ids));
    expect(items).toMatchObject(ids.map(() => ({ answered_by: null, choice: null })));
    expect((await read(agent, patient)).status).toBe('pending');
  });

  test('"always" covers that invocation, there, in that fleet, until it is revoked', async () => {
    const { admin, agent, approver, key } = await service.tenant();
    await admin.ok('POST', '/v1/fleets', { name: 'other' });
    const restart = (unit: string, cwd = '/a') => inDirectory(`sh -c 'systemctl restart ${unit}'`, cwd);
    await approver.answer(await agent.decide(restart('web')), 'always');

    const allowed = await (await key({ role: 'agent', unattended: true })).decide(restart('web'));
    const [grant] = (await approver.ok('GET', '/v1/grants')).items;
    expect(allowed).toMatchObject({
      verdict: 'allow',
      rule: { source: 'grant' },
      findings: [{ cleared: { grant_id: grant.id } }],
    });
    expect(Grant.strict().parse(grant)).toMatchObject({
      owner: 'approver',
      kind: 'always',
      text: 'systemctl restart web',
      uses: 1,
      last_used_at: expect.any(String),
    });
    expect((await agent.evaluate(restart('web'))).verdict).toBe('allow');
    expect((await agent.decide(restart('db'))).verdict).toBe('ask');
    expect((await agent.decide(restart('web', '/b'))).verdict).toBe('ask');
    expect((await (await key({ role: 'agent', fleet: 'other' })).decide(restart('web'))).verdict).toBe('ask');

    await approver.ok('DELETE', `/v1/grants/${grant.id}`);
    expect((await agent.decide(restart('web'))).verdict).toBe('ask');
  });

  test('a grant tells apart commands that differ only in a masked secret', async () => {
    const { agent, approver } = await service.tenant();
    const drop = (password: string) => `psql postgres://app:${password}@db.example.com/x -c 'drop table t'`;
    await approver.answer(await agent.decide(drop('FAKEPW1')), 'always');
    expect([(await agent.decide(drop('FAKEPW1'))).verdict, (await agent.decide(drop('FAKEPW2'))).verdict]).toEqual([
      'allow',
      'ask',
    ]);
  });

  test('a grant for a whole rule stops at hardline, deny rules, instruction files and other ask rules', async () => {
    const { agent, approver, publish } = await service.tenant();
    await publish('approvals:\n  deny: ["rm -rf /srv/keep*"]\n  ask: ["make deploy*", "make release*"]');
    for (const command of ['rm -rf a', 'make deploy', 'echo x >> AGENTS.md'])
      await approver.answer(await agent.decide(command), 'always', { scope: 'rule' });
    const commands = [
      'rm -rf b',
      'make deploy-eu',
      'rm -rf /',
      'rm -rf /srv/keep',
      'echo x >> AGENTS.md',
      'make release',
    ];
    const verdicts = await Promise.all(commands.map(async (command) => (await agent.decide(command)).verdict));
    expect(verdicts).toEqual(['allow', 'allow', 'deny', 'deny', 'ask', 'ask']);
  });

  test('"session" belongs to one key and one session, and ends with it', async () => {
    const { agent, approver, key } = await service.tenant();
    const other = await key({ role: 'agent' });
    const verdict = async (api: Api, session?: string) => (await api.decide('rm -r x', { session })).verdict;
    await approver.answer(await agent.decide('rm -r x', { session: 's/1' }), 'session');
    await other.ok('DELETE', '/v1/sessions/s%2F1');
    expect([
      await verdict(agent, 's/1'),
      await verdict(agent, 's2'),
      await verdict(agent),
      await verdict(other, 's/1'),
    ]).toEqual(['allow', 'ask', 'ask', 'ask']);
    await agent.ok('DELETE', '/v1/sessions/s%2F1');
    expect(await verdict(agent, 's/1')).toBe('ask');
  });

  test('grants end at their expiry, and a session when it goes idle', async () => {
    const { agent, approver, publish } = await service.tenant();
    await publish('approvals:\n  session_idle: 60');
    await approver.answer(await agent.decide('rm -r x', { session: 's' }), 'session');
    const answer = await approver.answer(await agent.decide('rm -r y'), 'always', {
      expires_at: service.clock.in('1m'),
    });
    expect(answer.body.choice).toBe('always');
    await service.clock.advance('1m');
    expect((await approver.ok('GET', '/v1/grants')).items).toEqual([]);
    for (const command of ['rm -r x', 'rm -r y'])
      expect((await agent.decide(command, { session: 's' })).verdict).toBe('ask');
  });

  test('a requester who may not approve is refused on the record, and it stays pending', async () => {
    const { agent, approver, auditor, key, publish } = await service.tenant();
    await publish('approvals:\n  allow_self_approval: false');
    const decision = await agent.decide('rm -r x', { requested_by: 'ann@example.com' });
    expect((await (await key({ role: 'approver', name: 'Ann@example.com' })).answer(decision, 'once')).status).toBe(
      403,
    );
    expect(await auditor.events('approval.answer_refused')).toMatchObject([{ actor: { id: 'Ann@example.com' } }]);
    expect((await approver.answer(decision, 'once')).status).toBe(200);
  });

  test('a freeze denies what is pending, and a fleet’s approver sees no other fleet', async () => {
    const { admin, agent, key } = await service.tenant();
    await admin.ok('POST', '/v1/fleets', { name: 'other' });
    const [here, there] = [
      await agent.decide('rm -r x'),
      await (await key({ role: 'agent', fleet: 'other' })).decide('rm -r y'),
    ];
    const confined = await key({ role: 'approver', fleet: 'other' });
    expect((await confined.ok('GET', '/v1/approvals')).items).toMatchObject([{ id: there.approval.id }]);
    expect((await confined.answer(here, 'once')).status).toBe(404);
    await admin.ok('PUT', '/v1/fleets/default/freeze');
    expect([(await read(admin, here)).status, (await read(admin, there)).status]).toEqual(['denied', 'pending']);
  });

  test('the question goes to the host only where the policy allows it', async () => {
    const { agent, publish } = await service.tenant();
    expect(await agent.decide('rm -r x', { host_can_ask: true })).toHaveProperty('approval');
    await publish('approvals:\n  host_ask: true');
    const handed = await agent.decide('rm -r x', { host_can_ask: true });
    expect([handed.verdict, handed.handed_to_host, handed.approval]).toEqual(['ask', true, undefined]);
  });

  test('strangers are denied unlogged; listed and paired people pass, and a code works once', async () => {
    const { admin, agent, auditor, publish } = await service.tenant();
    await publish('gateway:\n  allowed_users: { discord: [123456789012345678] }');
    const from = async (platform: string, id: string) =>
      agent.ok('POST', '/v1/decisions', `{"action":{"kind":"message","platform":"${platform}","user_id":${id}}}`);
    expect(await from('discord', '123456789012345679')).toMatchObject({ verdict: 'deny' });
    expect(await auditor.events('decision')).toEqual([]);
    for (const id of ['123456789012345678', '"123456789012345678"'])
      expect(await from('Discord', id)).toMatchObject({ verdict: 'allow', id: expect.any(String) });

    const { code } = await admin.ok('POST', '/v1/pairing-codes', {});
    expect(code).toMatch(/^[A-Z2-9]{4}-[A-Z2-9]{4}$/);
    const tries = await Promise.all(
      [1, 2, 3].map((user_id) =>
        agent.request('POST', '/v1/pairings', { code: ` ${code.toLowerCase()}`, platform: 'Telegram', user_id }),
      ),
    );
    expect(tries.map(({ status }) => status).sort((a, b) => a - b)).toEqual([201, 403, 403]);
    expect(JSON.stringify(await auditor.events())).not.toContain(code);
    const [{ user_id }] = (await admin.ok('GET', '/v1/pairings')).items;
    expect([(await from('telegram', user_id)).verdict, (await from('slack', user_id)).verdict]).toEqual([
      'allow',
      'deny',
    ]);
    await admin.ok('DELETE', `/v1/pairings/telegram/${user_id}`);
    expect((await from('telegram', user_id)).verdict).toBe('deny');

    const fresh = await admin.ok('POST', '/v1/pairing-codes', {});
    const attempt = async (guess: string) =>
      (await agent.request('POST', '/v1/pairings', { code: guess, platform: 'telegram', user_id: '9' })).status;
    expect([await attempt('A'), await attempt('B'), await attempt('C'), await attempt(fresh.code)]).toEqual([
      403, 403, 403, 429,
    ]);
  });
});
