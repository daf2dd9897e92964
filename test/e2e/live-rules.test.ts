/** Rules on a running server, with the labels and owners that they read. */
import { describe, expect, test } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { hasProduction } from '../support/modes.js';
import { describeEachStore, useService } from '../support/service.js';

const interns = `rules: [{ id: interns, match: { command: make }, when: 'agent.labels.tier == "intern"', verdict: deny }]`;
const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;

describeEachStore('labels and owners', (service) => {
  test('are listed, survive a rebuild, and are no concern of a key that has none', async () => {
    const { admin, agent, key } = await service.tenant();
    const labelled = await key({ role: 'agent', owner: 'ann', labels: { tier: 'intern' } });
    const label = () => admin.ok('PATCH', '/v1/fleets/default', { labels: { env: 'prod', eu: '' } });
    expect([await label(), await label()]).toMatchObject([{ labels: { env: 'prod' } }, { labels: { eu: '' } }]);
    expect(await admin.events('fleet.labelled')).toHaveLength(1);

    await service.restart({ rebuild: true });
    expect((await labelled.ok('GET', '/v1/me')).key).toMatchObject({ owner: 'ann', labels: { tier: 'intern' } });
    const { owner, labels } = (await agent.ok('GET', '/v1/me')).key;
    expect([owner, labels]).toEqual([null, {}]);
    expect((await admin.ok('GET', '/v1/fleets')).items[0].labels).toEqual({ env: 'prod', eu: '' });
  });
});

describe('rules on a server', () => {
  const service = useService();

  test("a fleet's label wins over a key's and over a what-if, and only the organisation sets it", async () => {
    const { admin, key, publish } = await service.tenant();
    await publish(interns);
    const [intern, senior] = [
      await key({ role: 'agent', labels: { tier: 'intern' } }),
      await key({ role: 'agent', labels: { tier: 'senior' } }),
    ];
    const asSenior = { labels: { tier: 'senior' } };
    const verdicts = async () =>
      (
        await Promise.all([
          intern.evaluate('make'),
          intern.evaluate('make', asSenior),
          senior.decide('make'),
          admin.evaluate('make', asSenior),
        ])
      ).map(({ verdict }) => verdict);
    expect(await verdicts()).toEqual(['deny', 'allow', 'allow', 'allow']);
    await admin.ok('PATCH', '/v1/fleets/default', { labels: { tier: 'intern' } });
    expect(await verdicts()).toEqual(['deny', 'deny', 'deny', 'deny']);

    const team = await key({ role: 'admin', fleet: 'default' });
    expect((await team.request('PATCH', '/v1/fleets/default', asSenior)).status).toBe(403);
  });

  test.skipIf(!hasProduction)(
    "a change of a fleet's labels takes effect at once, also on another replica",
    async () => {
      const { admin, agent, publish } = await service.tenant();
      await publish(interns);
      const agents = [agent, agent.at(await service.installation.serve({ worker: false }))];
      for (const [tier, verdict] of [
        ['senior', 'allow'],
        ['intern', 'deny'],
        ['senior', 'allow'],
      ]) {
        await admin.ok('PATCH', '/v1/fleets/default', { labels: { tier } });
        for (const each of agents) expect((await each.decide('make')).verdict).toBe(verdict);
      }
    },
  );

  test("a policy's tests run with the fleet's labels", async () => {
    const { admin } = await service.tenant();
    const draft = { source: `${interns}\ntests: [{ command: make, expect: deny }]` };
    expect((await admin.ok('POST', '/v1/policy/validations', draft)).valid).toBe(false);
    await admin.ok('PATCH', '/v1/fleets/default', { labels: { tier: 'intern' } });
    expect((await admin.ok('POST', '/v1/policy/validations', draft)).valid).toBe(true);
  });

  test('no secret is stored from an owner, a label or the context', async () => {
    const { admin, key } = await service.tenant();
    const agent = await key({ role: 'agent', owner: token, labels: { note: token } });
    await admin.ok('PATCH', '/v1/fleets/default', { labels: { ci: `uses ${token}` } });
    await agent.decide('ls', { context: { repository: `https://ci:${token}@git.example/shop`, branch: 'main' } });
    for (const labels of [{ [token]: 'x' }, { password: 'hunter2hunter2' }]) {
      const { status, text } = await admin.request('PATCH', '/v1/fleets/default', { labels });
      expect([status, text]).toEqual([400, expect.stringContaining('looks like a credential')]);
      expect(text).not.toMatch(/a1B2|hunter2/);
    }
    const events = await admin.events();
    expect(JSON.stringify(events)).not.toMatch(/a1B2c3D4e5F6|hunter2/);
    expect(events.at(-1).data.request.context).toEqual({
      repository: expect.stringContaining('git.example'),
      branch: 'main',
    });
  });

  test.each([{ role: 'author' }, { role: 'agent', owner: 'ann' }, { role: 'agent', labels: { a: 'b' } }])(
    'a key with %j shuts out replicas of the first release, and a plain one does not',
    async (terms) => {
      const { id, key } = await service.tenant();
      // As for a tenant that the first release made.
      await service.sql('update heads set format = 1 where tenant_id = $1', [id]);
      const format = async () => (await service.sql('select format from heads where tenant_id = $1', [id]))[0].format;
      await key({ role: 'agent', owner: null, labels: {} });
      expect(await format()).toBe(1);
      await key(terms);
      expect(await format()).toBe(2);
    },
  );

  test('a monitored rule opens no approval, and the decision says what it would have done', async () => {
    const { agent, approver, auditor, publish } = await service.tenant();
    await publish('rules: [{ id: builds, match: { command: make }, verdict: ask, mode: monitor }]');
    const decision = await agent.decide('make');
    const would = { verdict: 'ask', rule: { id: 'rule.builds', source: 'org' } };
    expect(decision).toMatchObject({ verdict: 'allow', would });
    expect(decision.approval).toBeUndefined();
    expect((await approver.ok('GET', '/v1/approvals')).items).toEqual([]);
    expect(await auditor.events('decision')).toMatchObject([{ data: { would } }]);
  });

  test('a grant settles an ask rule, for the context that the approver saw', async () => {
    const { agent, approver, publish } = await service.tenant();
    await publish(
      `rules: [{ id: prod, match: { command: 'helm *' }, when: 'context.kube_context.startsWith("prod")', verdict: ask }]`,
    );
    const deploy = (kube_context: string) => agent.decide('helm upgrade shop', { context: { kube_context } });
    const asked = await deploy('prod-eu');
    expect(asked).toMatchObject({ verdict: 'ask', rule: { id: 'rule.prod' } });
    expect((await approver.answer(asked, 'always')).status).toBe(200);
    expect(await deploy('prod-eu')).toMatchObject({ verdict: 'allow', findings: [{ cleared: { by: 'grant' } }] });
    expect((await deploy('prod-us')).verdict).toBe('ask');
  });

  test("revoking a person's author key casts no doubt on the grants that they gave as an approver", async () => {
    const { admin, agent, approver, key } = await service.tenant();
    await approver.answer(await agent.decide('rm -r x'), 'always');
    const before = await admin.ok('GET', '/v1/grants');
    await admin.ok('DELETE', `/v1/keys/${(await key({ role: 'author', name: 'approver' })).id}`);
    expect(await admin.ok('GET', '/v1/grants')).toEqual(before);
  });

  test('the command line sets and shows labels, and names a wrong one', async () => {
    const { admin } = await service.tenant();
    const run = (words: string) => gatehouse(words.split(' '), { as: admin });
    await run('keys create ci --owner ann --label tier=intern --label q=a=b');
    expect((await run('keys')).stdout).toMatch(/ci +agent +default +active +- +ann +q=a=b, tier=intern/);
    await run('fleets label default env=prod old=1');
    expect((await run('fleets label default eu=yes --remove old')).stdout).toContain('are now env=prod, eu=yes.');
    expect(await run('fleets label default prod')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('NAME=VALUE'),
    });
    expect((await run('fleets label default 1st=x')).stderr).toContain("a label's name is a letter");
    expect((await run('fleets label nowhere a=b')).stderr).toContain('There is no fleet "nowhere"');
  });
});
