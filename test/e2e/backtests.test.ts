import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { eventually, scratchFolder } from '../support/programs.js';
import { describeEachStore, useService } from '../support/service.js';
import type { Api } from '../support/tenant.js';

async function backtest(admin: Api, body: object) {
  const started = await admin.request('POST', '/v1/policy/backtests', body);
  expect(started).toMatchObject({ status: 202, body: { status: 'queued', progress: 0 } });
  return eventually(async () => (await admin.ok('GET', `/v1/policy/backtests/${started.body.id}`)).report);
}

describeEachStore('backtests', (service) => {
  it('report flips by rule, loosenings first, and change nothing', async () => {
    const { admin, agent, publish } = await service.tenant();
    await publish('approvals: { deny: ["helm *"] }');
    const masked = `curl -H "Authorization: Bearer ${'a1b2'.repeat(8)}" https://example.com`;
    for (const command of ['npm publish', 'npm publish', 'npm publish --tag x', 'helm list', 'ls', masked])
      await agent.decide(command);

    const report = await backtest(admin, { source: 'approvals: { deny: ["npm publish*", "curl *"] }' });
    expect(report).toMatchObject({ decisions: 6, loosened: 1, tightened: 3, unchanged: 1, indeterminate: 1 });
    expect(report.flips).toMatchObject([
      { effect: 'loosened', before: 'deny', after: 'allow', count: 1, rule: { pattern: 'helm *' } },
      {
        effect: 'tightened',
        count: 3,
        rule: { pattern: 'npm publish*' },
        examples: [{ action: { command: 'npm publish' } }, { action: { command: 'npm publish --tag x' } }],
      },
    ]);
    expect(await agent.evaluate('helm list')).toMatchObject({ verdict: 'deny', policy_revision: 1 });
  });

  it('say that what is only monitored is not counted', async () => {
    const { admin, agent } = await service.tenant();
    await agent.decide('make');
    const rule = (mode: string) => `rules: [{ id: builds, match: { command: make }, verdict: deny, mode: ${mode} }]`;
    for (const source of [rule('monitor'), `enforcement: monitor\n${rule('enforce')}`])
      expect((await backtest(admin, { source })).summary).toMatch(/0 tightened.*only monitored/);
    expect((await backtest(admin, { source: rule('enforce') })).summary).toMatch(/1 tightened.*indeterminate\.$/);
  });

  it('find no flip in the same policy, whatever grants, freezes and keys decided at the time', async () => {
    const { admin, agent, approver, key, publish } = await service.tenant();
    const source = 'approvals: { unattended_mode: approve }';
    await publish(source);
    await approver.answer(await agent.decide('rm -r old'), 'always');
    const verdicts = [await agent.decide('rm -r old')];
    verdicts.push(await (await key({ role: 'agent', unattended: true })).decide('git reset --hard'));
    verdicts.push(await (await key({ role: 'agent', env_type: 'docker' })).decide('rm -r build'));
    await admin.ok('PUT', '/v1/fleets/default/freeze', {});
    verdicts.push(await agent.decide('ls'));

    expect(verdicts.map(({ verdict }) => verdict)).toEqual(['allow', 'allow', 'allow', 'deny']);
    expect(await backtest(admin, { source })).toMatchObject({ decisions: 5, unchanged: 5, flips: [] });
  });

  it('judge a write without its content, unless a scan that never ran could decide', async () => {
    const { admin, agent, publish } = await service.tenant();
    const scanning = (...rules: string[]) => ({
      source: 'security: { tirith_policy_dir: scan, paths: { deny: ["/srv/prod/**"] } }',
      files: { 'scan/own.yaml': `rules: [${rules.map((word) => `{ id: ${word}, pattern: ${word} }`).join()}]` },
    });
    await publish(scanning('wombat').source, scanning('wombat'));
    const writes = { '/srv/prod/a': 'plain', '/srv/app/b': 'plain', '/srv/app/c': 'wombat' };
    for (const [path, content] of Object.entries(writes))
      await agent.decide({ kind: 'file', operation: 'write', path, content });

    expect(await backtest(admin, scanning('wombat'))).toMatchObject({ unchanged: 3, causes: [] });
    expect(await backtest(admin, { source: 'security: { paths: { ask: ["/srv/app/b"] } }' })).toMatchObject({
      loosened: 2,
      tightened: 1,
    });
    expect(await backtest(admin, scanning('wombat', 'quokka'))).toMatchObject({
      unchanged: 2,
      causes: [{ cause: 'content', count: 1 }],
    });
  });

  it('list every decision of a flip', async () => {
    const { admin, agent } = await service.tenant();
    for (let n = 0; n < 5; n++) await agent.decide(`helm get ${n}`);
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'tight.yaml'), 'approvals: { deny: ["helm *"] }');
    const { stdout } = await gatehouse(['policy', 'backtest', 'tight.yaml', '--all', '--json'], { as: admin, cwd });
    const { id, report } = JSON.parse(stdout);
    expect(report.flips[0].examples).toHaveLength(5);

    const path = `/v1/policy/backtests/${id}/flips`;
    const first = await admin.ok('GET', `${path}/0?limit=3`);
    const rest = await admin.ok('GET', `${path}/0?after=${first.next}`);
    expect([[...first.items, ...rest.items], rest.next]).toEqual([report.flips[0].examples, null]);
    expect((await admin.request('GET', `${path}/1`)).status).toBe(404);
  });

  it('can leave out what has been published since', async () => {
    const { admin, agent, publish } = await service.tenant();
    await agent.decide('helm list');
    const source = 'approvals: { deny: ["helm *"] }';
    await publish(source);
    expect(await backtest(admin, { source })).toMatchObject({ tightened: 1 });
    expect(await backtest(admin, { source, against: 'current' })).toMatchObject({ unchanged: 1 });
  });

  it("replay each decision under its own fleet's layers, and show a fleet only its own", async () => {
    const { admin, agent, key, publish } = await service.tenant();
    await admin.ok('POST', '/v1/fleets', { name: 'web' });
    await publish('approvals: { deny: ["helm *"] }', { fleet: 'web' });
    await agent.decide('helm list');
    await (await key({ role: 'agent', fleet: 'web' })).decide('helm list');
    const webAdmin = await key({ role: 'admin', fleet: 'web' });

    expect(await backtest(admin, { source: '' })).toMatchObject({ decisions: 2, unchanged: 2 });
    expect(await backtest(webAdmin, { source: '' })).toMatchObject({ decisions: 1, loosened: 1 });
    const { id } = await admin.ok('POST', '/v1/policy/backtests', { source: '' });
    for (const outsider of [webAdmin, (await service.tenant()).admin]) {
      expect((await outsider.request('GET', `/v1/policy/backtests/${id}`)).status).toBe(404);
    }
  });

  it('read every page of a long history, and only the period', async () => {
    const { admin, agent } = await service.tenant();
    for (let round = 0; round < 11; round++)
      await Promise.all(Array.from({ length: 50 }, () => agent.decide('helm list')));
    const source = 'approvals: { ask: ["helm *"] }';
    expect(await backtest(admin, { source })).toMatchObject({ decisions: 550, tightened: 550 });
    expect(await backtest(admin, { source, days: 1e-9 })).toMatchObject({
      decisions: 0,
      summary: expect.stringMatching(/^Nothing was checked/),
    });
  });

  it('count each of the huge commands that end a page early', async () => {
    const { admin, agent } = await service.tenant();
    for (let n = 0; n < 4; n++) await agent.decide(`echo ${'a'.repeat(1_600_000)}`);
    expect(await backtest(admin, { source: '' })).toMatchObject({ decisions: 4 });
  });
});

describe('backtests at the command line', () => {
  const service = useService();

  it('gate a CI job', async () => {
    const { admin, agent, publish } = await service.tenant();
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'loose.yaml'), 'approvals: {}');
    writeFileSync(join(cwd, 'tight.yaml'), 'approvals: { deny: ["helm *", "ls*"] }');
    writeFileSync(join(cwd, 'typo.yaml'), 'aprovals: {}');
    const run = (file: string) =>
      gatehouse(['policy', 'backtest', file, '--days', '30', '--fail-on', 'loosened'], { as: admin, cwd });

    expect(await run('loose.yaml')).toMatchObject({ code: 1, stdout: expect.stringContaining('Nothing was checked') });
    await publish('approvals: { deny: ["helm *"] }');
    await agent.decide('helm list');
    await agent.decide('ls');
    expect(await run('loose.yaml')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^loosened: deny → allow.*\n.*helm list/),
    });
    expect(await run('tight.yaml')).toMatchObject({ code: 0, stdout: expect.stringContaining('1 tightened') });
    expect(await run('typo.yaml')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('typo.yaml:1: unknown key'),
    });
  });

  it('that cannot be replayed end as failed, fail a CI job, and can be run again', async () => {
    const { id, admin, agent, publish } = await service.tenant();
    const source = 'security: { website_blocklist: { shared_files: [sites.txt] } }';
    const files = { 'sites.txt': 'ads.example' };
    const cwd = scratchFolder();
    for (const [name, text] of Object.entries({ 'policy.yaml': source, ...files }))
      writeFileSync(join(cwd, name), text);
    await publish(source, { files });
    await agent.decide('ls');
    const misplaceFile = (by: number) =>
      service.sql('update policy_file_parts set seq = seq + $1 where tenant_id = $2', [by, id]);

    await misplaceFile(1000);
    const command = gatehouse(['policy', 'backtest', 'policy.yaml'], { as: admin, cwd });
    await eventually(async () => (await admin.events('backtest.requested'))[0]);
    await service.runJobs();
    for (const retryDelay of ['1s', '5s'] as const) await service.clock.advance(retryDelay);
    expect(await command).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('The replay failed'),
    });
    const [ended, ...others] = await admin.events('backtest.ended');
    expect(others).toEqual([]);
    expect(await admin.ok('GET', `/v1/policy/backtests/${ended.data.backtest_id}`)).toMatchObject({ status: 'failed' });

    await misplaceFile(-1000);
    expect(await backtest(admin, { source, files })).toMatchObject({ decisions: 1, unchanged: 1 });
  });
});
