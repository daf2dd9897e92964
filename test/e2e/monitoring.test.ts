/** Monitoring rules, reading what they would have stopped, and enforcing them. */
import { beforeEach, expect, it } from 'vitest';
import { exported, jsonLines } from '../support/audit.js';
import { gatehouse } from '../support/cli.js';
import { describeEachStore } from '../support/service.js';

const source = `rules:
  - { id: no-make, match: { command: 'make *' }, verdict: deny, mode: monitor } # since May
  - { id: builds, match: { command: ['make *', 'cmake *'] }, verdict: ask, mode: monitor }
  - { id: quiet, match: { host: a.test }, verdict: deny, mode: monitor }
  - { id: cleanup, match: { command: rm -r out }, verdict: allow }
tests:
  - { command: make a, would: deny }
`;

describeEachStore('monitoring', (service) => {
  let [tenant, web, made] = [];
  const report = (query = '', as = tenant.auditor) => as.ok('GET', `/v1/summary/monitored?${query}`);
  const enforce = (body, as = tenant.admin) => as.request('POST', '/v1/policy/enforcements', body);

  beforeEach(async () => {
    tenant = await service.tenant();
    await tenant.admin.ok('POST', '/v1/fleets', { name: 'web' });
    web = await tenant.key({ role: 'agent', name: 'builder', fleet: 'web', owner: 'ann', labels: { tier: 'a' } });
    await tenant.publish(source);
    made = [
      await web.decide('make a; make b', { context: { branch: 'main' } }),
      await web.decide('make c'),
      await tenant.agent.decide('make d'),
      await tenant.agent.decide('cmake .'),
      await tenant.agent.decide('rm -r out'),
    ];
  });

  it('counts for each rule what it would have stopped, and for whom', async () => {
    expect(made.map(({ verdict, approval }) => approval ?? verdict)).toEqual(Array(5).fill('allow'));
    const { rules, ...totals } = await report();
    expect(totals).toMatchObject({ decisions: 5, would: { ask: 1, deny: 3 }, layers: [], rule_count: 3 });
    expect(rules).toMatchObject([
      { id: 'rule.builds', ask: 4, deny: 0, monitored_by: 'mode' },
      {
        id: 'rule.no-make',
        source: 'org',
        deny: 3,
        agents: [
          { key_name: 'builder', fleet: 'web', deny: 2 },
          { key_name: 'agent', fleet: 'default', deny: 1 },
        ],
        examples: [{ id: made[2].id, text: 'make d' }, { text: 'make c' }, { text: 'make a; make b' }],
      },
      { id: 'rule.quiet', ask: 0, deny: 0, agents: [] },
    ]);
    const ofWeb = await report('', await tenant.key({ role: 'auditor', fleet: 'web' }));
    expect(ofWeb).toMatchObject({ decisions: 2, would: { ask: 0, deny: 2 } });
    expect(JSON.stringify(ofWeb)).not.toContain('make d');
  });

  it('lists every rule that a layer monitors, and none that it does not', async () => {
    const monitoredBy = async () => (await report()).rules.map(({ id, monitored_by }) => `${id} ${monitored_by}`);
    const enforced = source.replaceAll('mode: monitor', 'mode: enforce');
    await tenant.publish(`enforcement: monitor\n${enforced}`);
    expect(await monitoredBy()).toEqual(['builds', 'no-make', 'quiet'].map((id) => `rule.${id} enforcement`));

    await tenant.publish(`delegate: [enforcement]\n${enforced}`);
    await tenant.publish('enforcement: monitor', { fleet: 'web' });
    expect((await web.decide('make e')).verdict).toBe('deny');
    await web.decide('git clean -f');
    expect(await monitoredBy()).toEqual(['rule.builds null', 'rule.no-make null', 'git.clean enforcement']);
  });

  it('leads from a decision to the line of the rule that would have stopped it', async () => {
    const linesOf = ({ id }) => tenant.auditor.ok('GET', `/v1/decisions/${id}/rule`);
    expect(await linesOf(made[3])).toMatchObject({ rule: null, would: { source: 'org', revision: 1, line: 3 } });
    expect(await linesOf(await web.decide('rm -r out; make a'))).toMatchObject({
      rule: { line: 5 },
      would: { line: 2 },
    });
    await tenant.publish('enforcement: monitor\napprovals: { deny: [just] }\ndefaults: { url: deny }');
    expect((await linesOf(await web.decide('just'))).would.line).toBe(2);
    expect((await linesOf(await web.decide({ kind: 'url', url: 'https://a.test' }))).would.line).toBe(3);
    expect(await linesOf(await web.decide('git clean -f'))).toEqual({ rule: null });
  });

  it('leaves out what has been erased', async () => {
    await tenant.admin.ok('POST', '/v1/erasures', { decision_id: made[2].id, reason: 'asked' });
    const { erased, would, rules } = await report();
    expect([erased.on_request, would.deny]).toEqual([1, 2]);
    expect(JSON.stringify(rules)).not.toContain('make d');
  });

  it('shows in searches, exports and the list of unused rules', async () => {
    const found = async (query) => (await tenant.auditor.ok('GET', `/v1/decisions?order=asc&${query}`)).items;
    expect(await found('would=ask')).toMatchObject([{ id: made[3].id, would: { rule: { id: 'rule.builds' } } }]);
    expect(await found('would_rule=rule.builds')).toHaveLength(4);
    expect((await tenant.auditor.ok('GET', '/v1/summary/unused')).rules).toEqual([
      { source: 'org', list: 'rules', pattern: 'quiet' },
    ]);

    const [header, row] = (await exported(tenant.auditor, { format: 'csv' })).text.split('\r\n');
    expect(header).toMatch(/,would,would_rule,key_owner,labels,context,/);
    expect(row).toContain('"deny","rule.no-make","ann","{""tier"":""a""}","{""branch"":""main""}"');
    const [record] = jsonLines((await exported(tenant.auditor, { format: 'ocsf' })).text);
    expect(record).toMatchObject({
      action: 'Allowed',
      unmapped: { would: made[0].would, context: { branch: 'main' } },
    });
  });

  it('enforces one rule by changing one word, once', async () => {
    expect((await enforce({ rule: 'no-make' })).body).toMatchObject({ revision: 2, comment: 'Enforce rule.no-make' });
    expect((await tenant.admin.ok('GET', '/v1/policy')).source).toBe(source.replace('monitor', 'enforce'));
    expect(await web.decide('make e')).toMatchObject({ verdict: 'deny', rule: { id: 'rule.no-make' } });
    expect((await enforce({ rule: 'rule.no-make' })).body).toMatchObject({ revision: 2, unchanged: true });
    expect((await enforce({})).body).toMatchObject({ revision: 2, unchanged: true });
    expect((await report()).rules[1]).toMatchObject({ id: 'rule.no-make', deny: 3, monitored_by: null });
  });

  it('says so when an enforced rule is still monitored by its layer', async () => {
    const told = async (...args) => (await gatehouse(['policy', 'enforce', ...args], { as: tenant.admin })).stdout;
    await tenant.publish(`enforcement: monitor\n${source}`);
    for (const rule of ['no-make', 'rule.no-make'])
      expect(await told(rule)).toContain('rule.no-make is still only monitored, because the layer org has');
    expect(await told('--layer')).not.toContain('still only monitored');
    expect(await told('builds')).not.toContain('still only monitored');
  });

  it('ends a grant for a whole rule when the rule comes to match something else', async () => {
    const asking = (commands, message) =>
      tenant.publish(`rules: [{ id: a, verdict: ask, match: { command: [${commands}] }, message: ${message} }]`);
    await asking('make *', 'Why');
    expect((await tenant.approver.answer(await web.decide('make a'), 'always', { scope: 'rule' })).status).toBe(200);
    await asking('make *', 'Reworded');
    expect((await web.decide('make b')).verdict).toBe('allow');
    await asking('make *, just *', 'Reworded');
    expect((await web.decide('just deploy')).verdict).toBe('ask');
  });

  it('refuses to enforce a rule of another layer, for another role, or against a test', async () => {
    const fleetAdmin = await tenant.key({ role: 'admin', fleet: 'web' });
    expect((await enforce({ rule: 'no-make' }, fleetAdmin)).status).toBe(404);
    expect((await enforce({ rule: 'no-make', fleet: 'default' }, fleetAdmin)).status).toBe(403);
    expect((await enforce({ rule: 'no-make' }, tenant.auditor)).status).toBe(403);
    await tenant.publish(`${source}  - { command: make a, expect: allow }`);
    const refused = await enforce({ rule: 'no-make' }, await tenant.key({ role: 'author' }));
    expect([refused.status, refused.body.errors[0].line]).toEqual([422, 8]);
  });

  it('goes from a whole monitored policy to an enforced one at the terminal, a fleet first', async () => {
    const run = async (...args) => (await gatehouse(args, { as: tenant.admin })).stdout;
    await tenant.publish(`enforcement: monitor\n${source}`);
    await web.decide('git clean -f \u001b[2J');
    const shown = await run('policy', 'monitored');
    expect(shown).toContain('To enforce it: gatehouse policy enforce --layer');
    expect(shown).toMatch(/git\.clean \(builtin\) would have asked about 1\n.*\n {2}For web\/builder \(1\)/);
    expect(shown).toContain('To enforce it: gatehouse policy enforce rule.no-make');
    expect(shown).not.toContain('\u001b');
    expect(await run('logs', '--would-rule', 'git.clean')).toContain('[would ask by git.clean]');

    const verdicts = () =>
      Promise.all([web, tenant.agent].map(async (agent) => (await agent.evaluate('git clean -f')).verdict));
    await run('policy', 'enforce', '--layer', '--fleet', 'web');
    expect(await verdicts()).toEqual(['ask', 'allow']);
    await run('policy', 'enforce', '--layer');
    expect(await verdicts()).toEqual(['ask', 'ask']);
    expect((await gatehouse(['policy', 'enforce'], { as: tenant.admin })).stderr).toContain('--layer');
  });
});
