import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { hermesDatabase } from '../support/hermes-db.js';
import { scratchFolder } from '../support/programs.js';
import { describeEachStore, useService } from '../support/service.js';
import { answerEach, listed, mined } from '../support/suggestions.js';
import type { Api } from '../support/tenant.js';

const [web, db] = ['systemctl restart web', 'docker restart db'];
const patterns = (items: { pattern: string }[]) => items.map(({ pattern }) => pattern);
const send = (admin: Api, verb: string, ...items: { id: string }[]) =>
  admin.request('POST', `/v1/suggestions/${verb}`, { ids: items.map(({ id }) => id) });

describeEachStore('suggestions', (service) => {
  it('are mined on demand, filtered, and applied as a revision of the fleet', async () => {
    const tenant = await service.tenant();
    const { admin, agent } = tenant;
    expect(await admin.ok('GET', '/v1/suggestions')).toMatchObject({ items: [], mined_at: null, run: null });
    await answerEach(tenant, [web, web, db, db, 'rm -rf ./old', 'rm -rf ./old']);
    await answerEach({ agent, approver: admin }, [web]);

    const [first, second] = await mined(admin);
    expect(first).toMatchObject({ pattern: web, count: 3, approvers: 2, prompts_saved: 3, fleet: 'default' });
    expect(patterns(await listed(admin, 'days=1'))).toEqual([web, db]);
    expect(patterns(await listed(admin, 'min_count=3'))).toEqual([web]);
    expect(await admin.ok('GET', '/v1/suggestions?limit=1')).toMatchObject({ items: [first], total: 2 });
    expect((await agent.evaluate(web)).verdict).toBe('ask');

    expect((await send(admin, 'apply', first, { id: 'unknown' })).status).toBe(404);
    const { body } = await send(admin, 'apply', first);
    expect(body).toMatchObject({ revision: 1, allowlist_size: 1, applied: [{ pattern: web, fleet: 'default' }] });
    expect(await admin.events('policy.published')).toMatchObject([
      { data: { fleet: 'default', suggestions: [first.id] } },
    ]);
    expect((await agent.decide(web)).verdict).toBe('allow');
    expect(await listed(admin)).toEqual([second]);
  });

  it('are judged with the labels and the context that each request had', async () => {
    const { admin, approver, key, publish } = await service.tenant();
    await publish(`rules:
      - { id: seniors, match: { command: 'systemctl *' }, when: 'agent.labels.tier != "senior"', verdict: deny }
      - { id: prod, match: { command: 'systemctl *' }, when: 'context.kube_context == "prod"', verdict: ask }`);
    const agent = await key({ role: 'agent', labels: { tier: 'senior' } });
    for (const kube_context of ['test', 'test', 'prod'])
      await approver.answer(await agent.decide(web, { context: { kube_context } }), 'once');
    expect(await mined(admin)).toMatchObject([{ pattern: web, prompts_saved: 2 }]);
  });

  it('are published once, however often they are applied', async () => {
    const tenant = await service.tenant();
    const { admin } = tenant;
    await answerEach(tenant, [web, web]);
    const [suggestion] = await mined(admin);
    const answers = await Promise.all([1, 2, 3].map(() => send(admin, 'apply', suggestion)));
    expect(await mined(admin)).toEqual([]);
    answers.push(await send(admin, 'apply', suggestion));
    for (const answer of answers)
      expect(answer).toMatchObject({ status: 200, body: { revision: 1, applied: [{ pattern: web }] } });
    expect(await admin.events('policy.published')).toHaveLength(1);

    await tenant.publish('approvals: { timeout: 60 }', { fleet: 'default' });
    expect((await send(admin, 'apply', suggestion)).status).toBe(404);
  });

  it('are found beyond the huge commands that end a page early', async () => {
    const tenant = await service.tenant();
    await answerEach(tenant, [web]);
    for (let n = 0; n < 3; n++) await tenant.agent.decide(`echo ${'a'.repeat(1_600_000)}`);
    await answerEach(tenant, [web]);
    expect(await mined(tenant.admin)).toMatchObject([{ pattern: web, count: 2 }]);
  });

  it('count no grant or time-out as an approval, and no freeze as a denial', async () => {
    const tenant = await service.tenant();
    const { admin, agent } = tenant;
    await answerEach(tenant, [web], 'always');
    for (let n = 0; n < 2; n++) await agent.decide(web);
    await answerEach(tenant, [db]);
    await agent.decide(db);
    await admin.ok('PUT', '/v1/fleets/default/freeze');
    await admin.ok('DELETE', '/v1/fleets/default/freeze');
    await service.clock.set((await agent.decide(db)).approval.expires_at);

    expect(await mined(admin)).toEqual([]);
    expect(await listed(admin, 'min_count=1')).toMatchObject([
      { pattern: db, count: 1, also_allows: { count: 2 } },
      { pattern: web, count: 1 },
    ]);
  });

  it('go as soon as a person denies what they cover', async () => {
    const tenant = await service.tenant();
    await answerEach(tenant, [web, web]);
    const [suggestion] = await mined(tenant.admin);
    await answerEach(tenant, [web], 'deny');
    expect(await listed(tenant.admin)).toEqual([]);
    expect((await send(tenant.admin, 'apply', suggestion)).status).toBe(409);
    expect(await mined(tenant.admin)).toEqual([]);
  });

  it('keep to their layer, their role and their tenant', async () => {
    const [tenant, stranger] = [await service.tenant(), await service.tenant()];
    const { admin, approver, key } = tenant;
    const make = 'make test';
    await admin.ok('POST', '/v1/fleets', { name: 'ci' });
    await tenant.publish('approvals: { ask: ["make *"] }');
    const [ciAgent, ciAdmin] = [await key({ role: 'agent', fleet: 'ci' }), await key({ role: 'admin', fleet: 'ci' })];
    await answerEach(tenant, [web, web]);
    await answerEach({ agent: ciAgent, approver }, [db, db, make, make]);

    expect(patterns(await mined(ciAdmin))).toEqual([db]);
    const all = await listed(admin);
    expect(all).toMatchObject([{ fleet: 'ci' }, { pattern: make, fleet: null }, { fleet: 'default' }]);
    for (const verb of ['apply', 'dismiss']) {
      for (const other of all.slice(1)) expect((await send(ciAdmin, verb, other)).status).toBe(404);
      expect((await send(stranger.admin, verb, all[0])).status).toBe(404);
      expect((await send(approver, verb, all[0])).status).toBe(403);
    }
    expect((await ciAdmin.request('GET', '/v1/suggestions?fleet=default')).status).toBe(403);

    expect((await send(ciAdmin, 'apply', all[0])).status).toBe(200);
    expect((await send(admin, 'apply', all[1], all[2])).body.applied).toMatchObject([{ revision: 3 }, { revision: 4 }]);
    const verdicts = await Promise.all(
      [db, make, web].map(async (command) => (await ciAgent.evaluate(command)).verdict),
    );
    expect(verdicts).toEqual(['allow', 'allow', 'ask']);
  });

  it('lose erased text, stay dismissed, and are the same after a rebuild', async () => {
    const tenant = await service.tenant();
    const { admin } = tenant;
    const [, , missed] = await answerEach(tenant, [web, web, `${web} # plum-pudding`, db, db]);
    const [quoting, unwanted] = await mined(admin);
    expect(quoting.examples[0]).toContain('plum-pudding');
    for (let n = 0; n < 2; n++) expect((await send(admin, 'dismiss', unwanted)).status).toBe(200);
    expect(await admin.events('suggestions.dismissed')).toMatchObject([{ data: { suggestion_id: unwanted.id } }]);

    await admin.ok('POST', '/v1/erasures', { decision_id: missed.id, reason: 'a missed secret' });
    expect(JSON.stringify([await listed(admin), await admin.events()])).not.toContain('plum-pudding');
    await service.runJobs();
    const before = await admin.ok('GET', '/v1/suggestions');
    expect(before.items).toMatchObject([{ id: quoting.id, count: 2, examples: [web] }]);

    await service.restart({ rebuild: true });
    expect(await admin.ok('GET', '/v1/suggestions')).toEqual(before);
    expect(await mined(admin)).toEqual(before.items);
  });

  it('that were stored although they are unsafe can be neither listed nor applied', async () => {
    const tenant = await service.tenant();
    const { admin } = tenant;
    await answerEach(tenant, [web, web]);
    const [suggestion] = await mined(admin);
    await service.sql(
      `update suggestions set mined = mined || '{"pattern": "systemctl restart *"}' where tenant_id = $1`,
      [tenant.id],
    );
    expect(await listed(admin)).toEqual([]);
    expect(await send(admin, 'apply', suggestion)).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining('reach past') },
    });
    expect(await admin.events('policy.published')).toEqual([]);
  });

  it('honour the days', async () => {
    const tenant = await service.tenant();
    await answerEach(tenant, [web, web]);
    await service.clock.advance('100d');
    expect(await mined(tenant.admin)).toEqual([]);
    for (const days of [0, 101]) expect(patterns(await listed(tenant.admin, `days=${days}`))).toEqual([web]);
  });
});

describe('suggestions on a schedule, and at the command line', () => {
  const service = useService();

  it('appear with no request, and a quiet tenant is left alone', async () => {
    const [quiet, tenant] = [await service.tenant(), await service.tenant()];
    await answerEach(tenant, [web, web]);
    await service.clock.advance('1h');
    expect(await listed(tenant.admin)).toHaveLength(1);
    expect(await quiet.admin.events('suggestions')).toEqual([]);
  });

  it('are applied and dismissed by the numbers of the list last shown', async () => {
    const tenant = await service.tenant();
    const env = { HOME: scratchFolder('home') };
    const suggest = (...args: string[]) => gatehouse(['approvals', 'suggest', ...args], { as: tenant.admin, env });
    expect(await suggest('--apply', '1')).toMatchObject({ code: 1, stderr: expect.stringContaining('last shown') });

    await answerEach(tenant, [web, web, db, db]);
    expect((await suggest('--json')).json()).toMatchObject({
      db: null,
      days: 90,
      proposals: [
        { n: 1, pattern: db, kind: 'glob', count: 2, classes: ['service.container-restart'], examples: [db] },
        { n: 2, pattern: web },
      ],
    });
    await answerEach(tenant, [web]);
    expect(patterns(await mined(tenant.admin))).toEqual([web, db]);

    expect((await suggest('--apply', '1,3')).code).toBe(1);
    expect((await suggest('--apply', '1', '--json')).json()).toMatchObject({ applied: [db], allowlist_size: 1 });
    expect((await suggest('--dismiss', '2')).stdout).toContain(web);
    expect(await suggest()).toMatchObject({ code: 0, stdout: expect.stringContaining('No suggestions') });
  }, 180_000);
});

describe('approvals suggest --db', () => {
  it('needs no server, says that its approvals are implied, and applies to a policy file', async () => {
    const path = hermesDatabase(
      [
        web,
        web,
        'systemctl disable cups',
        'systemctl disable cups',
        db,
        { command: db, result: 'BLOCKED by smart approval' },
      ],
      { wal: true },
    );
    const env = { HOME: scratchFolder('home') };
    const policy = join(env.HOME, 'policy.yaml');
    writeFileSync(policy, '# ours\ncommand_allowlist:\n  - make test\n');
    const suggest = (...args: string[]) => gatehouse(['approvals', 'suggest', '--db', path, ...args], { env });

    expect((await suggest('--json')).json()).toMatchObject({
      db: path,
      evidence: 'implied approvals',
      proposals: [{ n: 1, pattern: web, count: 2 }],
    });
    expect(await suggest('--apply', '1')).toMatchObject({ code: 1, stderr: expect.stringContaining('--policy FILE') });
    expect((await suggest('--apply', '1', '--policy', policy, '--json')).json()).toEqual({
      applied: [web],
      allowlist_size: 2,
    });
    expect(readFileSync(policy, 'utf8')).toBe(`# ours\ncommand_allowlist:\n  - make test\n  - "${web}"\n`);
    expect((await suggest('--policy', policy)).stdout).toMatch(/^Implied approvals.*No suggestions/s);

    const shown = join(env.HOME, '.config/gatehouse/suggestions.json');
    writeFileSync(shown, readFileSync(shown, 'utf8').replace('[]', '[{"pattern":"rm prod.db"}]'));
    expect(await suggest('--apply', '1', '--policy', policy)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('may delete'),
    });
    expect(readFileSync(policy, 'utf8')).not.toContain('prod.db');
  }, 180_000);

  it('exits 1 for a missing database', async () => {
    const missing = await gatehouse(['approvals', 'suggest', '--db', 'gone.db']);
    expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining('does not exist') });
  });
});
