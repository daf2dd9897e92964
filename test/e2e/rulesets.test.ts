/** Which ruleset a tenant and the command line get, and switching from one to the next. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { decisionMade } from '#decisions';
import { EventLog } from '#platform';
import { gatehouse } from '../support/cli.js';
import { eventually, scratchFolder } from '../support/programs.js';
import { describeEachStore } from '../support/service.js';
import { requestFor, type Tenant } from '../support/tenant.js';

const deploy = 'vercel --prod';
const testing = (verdict: string) => `tests: [{ command: ${deploy}, expect: ${verdict} }]`;
const deadEntry = "approvals: { deny: ['Bash(make:*)'] }";

describeEachStore('rulesets', (service) => {
  const verdictFor = async ({ agent }: Pick<Tenant, 'agent'>) => (await agent.decide(deploy)).verdict;
  const report = ({ auditor }: Tenant, query = '') => auditor.ok('GET', `/v1/summary/monitored?${query}`);
  const switchTo2 = ({ admin }: Tenant, more = {}) =>
    admin.request('POST', '/v1/policy/enforcements', { ruleset: 2, ...more });

  /** Appends a copy of a decision, for findings that depend on more than a command. */
  async function recordLike(tenant: Tenant, command: string, change: (record: any) => object) {
    await tenant.agent.decide(command);
    const { actor, data } = (await tenant.auditor.events('decision.made')).at(-1);
    const event = decisionMade({ ...data, approval: undefined, ...change(data) });
    await service.get(EventLog).transact(tenant.id, (tx) => tx.append(actor, event));
    return event.id;
  }

  it('gives a new tenant 2 and an old one 1, side by side, with or without a policy', async () => {
    const [old, fresh] = [await service.oldTenant(), await service.tenant()];
    expect(await fresh.auditor.events('tenant.created')).toMatchObject([{ data: { ruleset: 2 } }]);
    for (const source of [undefined, 'approvals: { timeout: 60 }']) {
      for (const { publish } of source ? [old, fresh] : []) await publish(source!);
      expect(await old.agent.decide(deploy)).toMatchObject({
        verdict: 'allow',
        would: { verdict: 'ask', rule: { id: 'publish.deploy' } },
      });
      expect([await verdictFor(fresh), (await fresh.agent.evaluate(deploy)).verdict]).toEqual(['ask', 'ask']);
    }
    const { settings } = await fresh.admin.client.policy.effective('default');
    expect(settings).toContainEqual({ key: 'ruleset', value: 2, source: 'builtin' });
    await service.restart({ rebuild: true });
    expect(await verdictFor(fresh)).toBe('ask');
    await fresh.publish('ruleset: 1');
    expect(await verdictFor(fresh)).toBe('allow');
  });

  it("validates, compares and backtests under the tenant's own default", async () => {
    const [old, fresh] = [await service.oldTenant(), await service.tenant()];
    const both = <T>(ask: (tenant: Tenant) => Promise<T>) => Promise.all([old, fresh].map(ask));
    const isValid = async ({ admin }: Tenant, source: string) => (await admin.client.policy.validate({ source })).valid;
    expect(await both((tenant) => isValid(tenant, testing('ask')))).toEqual([false, true]);
    // So many entries are validated on a thread.
    const entries = Array.from({ length: 120 }, (_, n) => `make t${n}`).join(', ');
    expect(await both((each) => isValid(each, `command_allowlist: [${entries}]\n${testing('ask')}`))).toEqual([
      false,
      true,
    ]);

    const effects = (source: string) =>
      both(async ({ admin }) => (await admin.client.policy.diff({ source })).changes[0]?.effect);
    expect([await effects('ruleset: 1'), await effects('ruleset: 2')]).toEqual([
      ['neutral', 'loosens'],
      ['tightens', 'neutral'],
    ]);

    await both(verdictFor);
    const backtests = await both(async ({ admin }) => {
      const { id } = await admin.ok('POST', '/v1/policy/backtests', { source: '{}' });
      return eventually(async () => (await admin.ok('GET', `/v1/policy/backtests/${id}`)).report);
    });
    expect(backtests).toMatchObject([{ unchanged: 1 }, { unchanged: 1 }]);
  });

  it('refuses an entry that can never match only where "ruleset: 2" is written', async () => {
    const { admin, publish } = await service.tenant();
    for (const fleet of [undefined, 'default']) expect((await publish(deadEntry, { fleet })).warnings).not.toEqual([]);
    await expect(publish(`ruleset: 2\n${deadEntry}`)).rejects.toThrow('422');
    await publish('ruleset: 2');
    expect((await admin.client.policy.validate({ source: deadEntry, fleet: 'default' })).valid).toBe(false);
  });

  it("keeps a fleet from leaving the tenant's default, unless that is delegated", async () => {
    const tenant = await service.tenant();
    await expect(tenant.publish('ruleset: 1', { fleet: 'default' })).rejects.toThrow("organisation's default, 2");
    await tenant.publish('delegate: [ruleset]');
    await tenant.publish('ruleset: 1', { fleet: 'default' });
    expect(await verdictFor(tenant)).toBe('allow');
    expect(await report(tenant)).toMatchObject({ ruleset: 1, ruleset_layers: ['fleet:default'] });
  });

  it('reports what switching would stop, and switches in one step', async () => {
    const tenant = await service.oldTenant();
    await tenant.publish('# ours\napprovals: { timeout: 60 }\n');
    await verdictFor(tenant);
    expect(await report(tenant)).toMatchObject({
      ruleset: 1,
      ruleset_layers: ['org'],
      rules: [{ id: 'publish.deploy', monitored_by: 'ruleset', ask: 1 }],
    });
    expect((await switchTo2(tenant, { rule: 'a' })).status).toBe(400);
    expect((await switchTo2(tenant, { ruleset: 1 })).status).toBe(400);
    expect((await switchTo2(tenant)).body).toMatchObject({ revision: 2, comment: 'Enforce ruleset 2', warnings: [] });
    expect((await tenant.admin.ok('GET', '/v1/policy')).source).toBe(
      '# ours\nruleset: 2\napprovals: { timeout: 60 }\n',
    );
    expect(await verdictFor(tenant)).toBe('ask');
    expect((await switchTo2(tenant)).body).toMatchObject({ revision: 2, unchanged: true });
    expect(await report(tenant)).toMatchObject({ ruleset: 2, ruleset_layers: [], rules: [{ monitored_by: null }] });
  });

  it('tells an older rule that ruleset 2 widens from one that a layer used to monitor', async () => {
    const tenant = await service.oldTenant();
    await tenant.publish('enforcement: monitor');
    await tenant.agent.decide('git clean -f');
    await tenant.publish('{}');
    await recordLike(tenant, deploy, ({ findings }) => ({ findings: [{ ...findings[0], rule: 'git.force-push' }] }));
    const { rules } = await report(tenant);
    expect(Object.fromEntries(rules.map(({ id, monitored_by }) => [id, monitored_by]))).toEqual({
      'git.clean': null,
      'git.force-push': 'ruleset',
      'publish.deploy': 'ruleset',
    });
  });

  it("counts the asks that were only about the agent's own work", async () => {
    const tenant = await service.oldTenant();
    await tenant.admin.ok('POST', '/v1/fleets', { name: 'web' });
    const asOwnWork = ({ findings: [first, ...others] }) => ({ findings: [{ ...first, own_work: true }, ...others] });
    const id = await recordLike(tenant, 'rm -r old', asOwnWork);
    await recordLike(tenant, 'rm -r old; git push -f', asOwnWork);
    await recordLike(tenant, `rm -r old; ${deploy}`, asOwnWork);
    expect((await report(tenant)).own_work).toMatchObject({ asks: 1, examples: [{ id, text: 'rm -r old' }] });
    expect((await report(tenant, 'fleet=web')).own_work).toEqual({ asks: 0, examples: [] });
    const { stdout } = await gatehouse(['policy', 'monitored'], { as: tenant.auditor });
    expect(stdout).toMatch(/would no longer ask about 1, as the agent's own work\n.*rm -r old\n/);
  });

  it('switches at the terminal, a fleet first', async () => {
    const tenant = await service.oldTenant();
    const run = async (...args: string[]) => (await gatehouse(['policy', ...args], { as: tenant.admin })).stdout;
    await verdictFor(tenant);
    expect(await run('monitored')).toMatch(
      /To switch: gatehouse policy enforce --ruleset 2\n[^]*Ruleset 2 enforces it/,
    );
    expect(await run('enforce', '--ruleset', '2', '--fleet', 'default')).toContain('own work still needs approval');
    expect(await verdictFor(tenant)).toBe('ask');
    expect(await report(tenant)).toMatchObject({ ruleset: 2, ruleset_layers: ['org'] });
    expect(await run('enforce', '--ruleset', '2')).not.toContain('own work');
    expect(await run('monitored')).toContain('Ruleset 2 is in force.');
  });
});

describe('the command line with no server', () => {
  function policyFile(source: string) {
    const path = join(scratchFolder(), 'policy.yaml');
    writeFileSync(path, source);
    return path;
  }

  it.each([
    [undefined, 2],
    [deadEntry, 2],
    ['ruleset: 1', 0],
  ])('under the policy %j exits with %i for a deployment', async (source, code) => {
    const policy = source ? ['--policy', policyFile(source)] : [];
    const runs = [
      await gatehouse(['eval', ...policy], { input: JSON.stringify(requestFor(deploy)) }),
      await gatehouse(['check', '-', ...policy], { input: deploy }),
      await gatehouse(['approvals', 'test', ...policy, '--', deploy]),
    ];
    expect(runs.map((run) => run.code)).toEqual([code, code, code]);
  });

  it("runs a policy's tests under ruleset 2", async () => {
    expect((await gatehouse(['policy', 'validate', policyFile(`${deadEntry}\n${testing('ask')}`)])).code).toBe(0);
    expect((await gatehouse(['policy', 'validate', policyFile(testing('allow'))])).code).toBe(1);
  });
});
