/** Who may give a grant, what one answer settles, and what ends with a key. */
import { expect, test } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { eventually } from '../support/programs.js';
import { describeEachStore } from '../support/service.js';
import type { Api } from '../support/tenant.js';

type Asked = { approval: { id: string } };

const read = (api: Api, { approval }: Asked) => api.ok('GET', `/v1/approvals/${approval.id}`);
const statuses = (api: Api, asked: Asked[]) => Promise.all(asked.map(async (each) => (await read(api, each)).status));
const grantsOf = async (api: Api, query = '') => (await api.ok('GET', `/v1/grants${query}`)).items;
const widely = { scope: 'rule' };

describeEachStore('grants', (service) => {
  test("only the organisation's approvers can grant all of a rule that it set", async () => {
    const { agent, approver, key, publish } = await service.tenant();
    await publish(
      'approvals: { ask: ["make *"], default: ask }\nsecurity: { paths: { ask: ["/srv/**"] }, tools: { ask: ["crm/*"] } }',
    );
    await publish('approvals: { ask: ["just *"] }', { fleet: 'default' });
    const confined = await key({ role: 'admin', fleet: 'default' });
    for (const action of [
      'make all',
      'just test; make test',
      { kind: 'file', operation: 'write', path: '/srv/a' },
      { kind: 'tool', server: 'crm', name: 'find', arguments: {} },
    ]) {
      const asked = await agent.decide(action, { session: 's' });
      for (const choice of ['always', 'session'])
        expect(await confined.answer(asked, choice, widely)).toMatchObject({
          status: 403,
          body: { detail: expect.stringContaining('the scope "exact"') },
        });
      expect((await confined.answer(asked, 'always')).status).toBe(200);
    }
    expect((await agent.decide('make other')).verdict).toBe('ask');

    for (const [giver, program] of [
      [confined, 'just'],
      [confined, 'rm -r'],
      [confined, 'frobnicate'],
      [approver, 'make'],
    ] as const) {
      expect((await giver.answer(await agent.decide(`${program} a`), 'always', widely)).status).toBe(200);
      expect((await agent.decide(`${program} b`)).verdict, program).toBe('allow');
    }
  });

  test('"always" settles the waiting requests that it wholly covers, and that its approver could answer', async () => {
    const { admin, agent, approver, key, publish } = await service.tenant();
    await admin.ok('POST', '/v1/fleets', { name: 'other' });
    const underOldPolicy = await agent.decide('rm -r x');
    await publish('approvals: { allow_self_approval: false }');
    const first = await agent.decide('rm -r x');
    const covered = [await agent.decide('rm -r x'), await (await key({ role: 'agent' })).decide('ls; rm -r x')];
    const left = [
      underOldPolicy,
      await agent.decide('rm -r y'),
      await agent.decide('rm -r x; git reset --hard'),
      await agent.decide('rm -r x; echo x >> AGENTS.md'),
      await agent.decide('rm -r x', { requested_by: 'Approver' }),
      await (await key({ role: 'agent', fleet: 'other' })).decide('rm -r x'),
    ];
    await approver.answer(first, 'always');

    for (const asked of covered)
      expect(await read(admin, asked)).toMatchObject({
        status: 'approved',
        answered_with: first.approval.id,
        answered_by: { id: 'approver' },
      });
    expect(await statuses(admin, left)).toEqual(left.map(() => 'pending'));
    expect(await grantsOf(admin)).toMatchObject([{ uses: 2 }]);
    expect((await admin.ok('GET', '/v1/summary')).time_to_answer.answers).toBe(1);
    expect((await approver.answer(covered[0], 'always')).status).toBe(200);
    expect((await approver.answer(covered[0], 'deny')).status).toBe(409);
  });

  test('a request with more findings than are shown is left to a person', async () => {
    const { agent, approver } = await service.tenant();
    const flood = await agent.decide(Array.from({ length: 60 }, (_, n) => `rm -r x${n}`).join('; '));
    const few = await agent.decide('rm -r a; rm -r b');
    await approver.answer(await agent.decide('rm -r y'), 'always', widely);
    expect(await statuses(agent, [flood, few])).toEqual(['pending', 'approved']);
  });

  test('a request that rests on a grant which has since ended is left to a person', async () => {
    const { agent, approver } = await service.tenant();
    for (const target of ['ended', 'kept']) await approver.answer(await agent.decide(`rm -r ${target}`), 'always');
    const asked = [await agent.decide('rm -r ended; rm -r x'), await agent.decide('rm -r kept; rm -r x')];
    await approver.ok('DELETE', `/v1/grants/${(await grantsOf(approver))[0].id}`);
    await approver.answer(await agent.decide('rm -r x'), 'always');
    expect(await statuses(agent, asked)).toEqual(['pending', 'approved']);
  });

  test("a request whose fleet's labels have since changed is left to a person", async () => {
    const { admin, approver, key } = await service.tenant();
    const agent = await key({ role: 'agent', labels: { env: 'test', tier: 'intern' } });
    const asked = [await agent.decide('rm -r x')];
    await admin.ok('PATCH', '/v1/fleets/default', { labels: { env: 'prod' } });
    asked.push(await agent.decide('rm -r x'));
    await approver.answer(await agent.decide('rm -r x'), 'always');
    expect(await statuses(agent, asked)).toEqual(['pending', 'approved']);
  });

  test('many "always" answers at once fail neither each other nor a decision', async () => {
    const { agent, approver } = await service.tenant();
    // More than the pool has connections, and few enough to be taken in turn within the ten seconds that one may wait.
    const asked = await Promise.all(Array.from({ length: 18 }, (_, n) => agent.decide(`rm -r x${n}`)));
    const [answers, decisions] = await Promise.all([
      Promise.all(asked.map(async (each) => (await approver.answer(each, 'always')).status)),
      Promise.all(asked.map(async () => (await agent.decide('ls')).verdict)),
    ]);
    expect([...new Set(answers), ...new Set(decisions)]).toEqual([200, 'allow']);
  });

  test('"session" settles only those of its key and session', async () => {
    const { admin, agent, approver, key } = await service.tenant();
    const ask = (api: Api, session?: string) => api.decide('rm -r x', { session });
    const others = [
      await ask(agent, 's'),
      await ask(agent, 't'),
      await ask(agent),
      await ask(await key({ role: 'agent' }), 's'),
    ];
    await approver.answer(await ask(agent, 's'), 'session');
    expect(await statuses(admin, others)).toEqual(['approved', 'pending', 'pending', 'pending']);
  });

  test('of identical requests, "once" lets one through and a denial stops the rest', async () => {
    const { admin, agent, approver, key } = await service.tenant();
    const asked = [await agent.decide('rm -r x'), await agent.decide('rm -r x'), await agent.decide('rm -r x')];
    const anothers = await (await key({ role: 'agent' })).decide('rm -r x');
    expect((await read(agent, asked[2])).repeats).toBe(asked[0].approval.id);
    await approver.answer(asked[0], 'once');
    expect(await statuses(agent, asked)).toEqual(['approved', 'pending', 'pending']);
    expect(await read(agent, asked[1])).not.toHaveProperty('repeats');
    await approver.answer(asked[1], 'deny');
    expect(await statuses(admin, [...asked, anothers])).toEqual(['approved', 'denied', 'denied', 'pending']);
  });

  test("revoking an agent's key denies its waiting requests and ends its session grants", async () => {
    const { admin, agent, approver, key } = await service.tenant();
    const other = await key({ role: 'agent' });
    for (const api of [agent, other]) await approver.answer(await api.decide('rm -r x', { session: 's' }), 'session');
    await approver.answer(await agent.decide('rm -r y'), 'always');
    const [waiting, anothers] = [await agent.decide('rm -r z'), await other.decide('rm -r z')];
    await admin.ok('DELETE', `/v1/keys/${agent.id}`);

    expect(await read(admin, waiting)).toMatchObject({ status: 'denied', cause: 'key_revoked' });
    expect((await approver.answer(waiting, 'always')).status).toBe(409);
    expect((await read(admin, anothers)).status).toBe('pending');
    expect(await grantsOf(admin)).toMatchObject([{ kind: 'session' }, { kind: 'always' }]);
    expect((await other.decide('rm -r x', { session: 's' })).verdict).toBe('allow');
  });

  test("revoking an approver's key names that person's grants, marks them, and ends them when asked", async () => {
    const { admin, agent, approver, key } = await service.tenant();
    const [earlier, ann] = [await key({ role: 'approver', name: 'Ann' }), await key({ role: 'approver', name: 'ann' })];
    for (const [giver, target] of [
      [earlier, 'a'],
      [ann, 'b'],
      [approver, 'c'],
    ] as const)
      await giver.answer(await agent.decide(`rm -r ${target}`), 'always');

    const { status, headers } = await admin.request('DELETE', `/v1/keys/${ann.id}`);
    expect([status, headers.get('link')]).toEqual([204, `</v1/keys/${ann.id}/grants>; rel="related"`]);
    expect((await grantsOf(admin)).map((grant) => 'owner_revoked_at' in grant)).toEqual([true, true, false]);
    const confined = await key({ role: 'admin', fleet: 'default' });
    expect((await confined.request('DELETE', `/v1/keys/${ann.id}/grants`)).status).toBe(404);

    const { stdout } = await gatehouse(['keys', 'revoke', ann.id!], { as: admin });
    expect(stdout).toMatch(/Ann \(key revoked or access ended\).*rm -r a”\n.*rm -r b”\n\n.*--end-grants/);
    expect((await agent.decide('rm -r a')).verdict).toBe('allow');
    expect((await gatehouse(['keys', 'revoke', ann.id!, '--end-grants'], { as: admin })).stdout).toContain(
      '2 grant(s)',
    );
    expect(await grantsOf(admin)).toMatchObject([{ owner: 'approver' }]);
    expect((await agent.decide('rm -r a')).verdict).toBe('ask');
  });

  test('grants that have expired or gone idle are removed, on the record', async () => {
    const { agent, approver, auditor, publish } = await service.tenant();
    await publish('approvals: { session_idle: 60 }');
    await approver.answer(await agent.decide('rm -r kept'), 'always');
    await approver.answer(await agent.decide('rm -r x', { session: 's' }), 'session');
    const asked = await agent.decide('rm -r y');
    await approver.answer(asked, 'always', { expires_at: service.clock.in('1m') });
    await service.clock.advance('2h');
    expect((await auditor.events('grant.revoked')).map(({ data }) => data.cause)).toEqual(['expired', 'expired']);
    expect(await grantsOf(approver, '?used=never')).toMatchObject([{ text: 'rm -r kept' }]);
  });

  test('a long poll gives up its place when its client has gone', async () => {
    const { agent } = await service.tenant();
    const { approval } = await agent.decide('rm -r x');
    const polls = async () =>
      /^gatehouse_long_polls\S* (\d+)/m.exec((await agent.request('GET', '/metrics')).text)?.[1];
    const client = new AbortController();
    const poll = fetch(`${agent.url}/v1/approvals/${approval.id}?wait=60`, {
      headers: { authorization: `Bearer ${agent.key}` },
      signal: client.signal,
    });
    await eventually(async () => (await polls()) === '1');
    client.abort();
    await expect(poll).rejects.toThrow('aborted');
    await eventually(async () => (await polls()) === '0', 20);
  });

  test('a rebuild gives the same approvals and grants', async () => {
    const { admin, agent, approver, key } = await service.tenant();
    const leaving = await key({ role: 'agent' });
    await approver.answer(await leaving.decide('rm -r s', { session: 's' }), 'session');
    for (const target of ['x', 'y', 'y']) for (const api of [agent, leaving]) await api.decide(`rm -r ${target}`);
    await approver.answer(await agent.decide('rm -r x'), 'always');
    for (const { id } of [leaving, approver]) await admin.ok('DELETE', `/v1/keys/${id}`);
    const state = () => Promise.all([admin.ok('GET', '/v1/approvals'), grantsOf(admin)]);
    const before = await state();

    await service.restart({ rebuild: true });
    expect(await state()).toEqual(before);
  });

  test("a fleet's grant on all of the organisation's rule counts for nothing, though the log holds it", async () => {
    const { agent, auditor, key, publish } = await service.tenant();
    await publish('approvals: { ask: ["make *"] }');
    const confined = await key({ role: 'approver', fleet: 'default' });
    await service.sql('update keys set fleet = null where id = $1', [confined.id]);
    for (const command of ['make a', 'rm -r a'])
      expect((await confined.answer(await agent.decide(command), 'always', widely)).status).toBe(200);
    await service.restart({ rebuild: true });

    expect([(await agent.decide('make b')).verdict, (await agent.decide('rm -r b')).verdict]).toEqual(['ask', 'allow']);
    await service.clock.advance('1h');
    expect(await auditor.events('grant.revoked')).toMatchObject([{ data: { cause: 'void' } }]);
  });

  test('a key that was revoked and nothing more gets no answer and keeps no grant', async () => {
    const { agent, approver, auditor } = await service.tenant();
    await approver.answer(await agent.decide('rm -r x', { session: 's' }), 'session');
    const waiting = await agent.decide('rm -r y');
    await service.sql('update keys set revoked_at = now() where id = $1', [agent.id]);

    expect((await approver.answer(waiting, 'always')).status).toBe(409);
    expect(await grantsOf(approver)).toEqual([]);
    await service.clock.advance('1h');
    expect(await auditor.events('grant.revoked')).toMatchObject([{ data: { cause: 'key_revoked' } }]);
  });
});
