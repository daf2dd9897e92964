/** Exports in each format, and erasure, through the API and the command line. */
import { spawnSync } from 'node:child_process';
import { createHash, createPublicKey, verify } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import canonicalize from 'canonicalize';
import { describe, expect, it } from 'vitest';
import { exported, jsonLines, verified } from '../support/audit.js';
import { chainFaults } from '../support/chain.js';
import { gatehouse, startGatehouse } from '../support/cli.js';
import { eventually, scratchFolder } from '../support/programs.js';
import { describeEachStore, useService, type TestService } from '../support/service.js';

async function busyTenant(service: TestService) {
  const tenant = await service.tenant();
  await tenant.publish('approvals: { deny: ["helm uninstall *"] }');
  const allowed = await tenant.agent.decide('echo "naïve, 日本語"\nls', { agent: '=1+1' });
  const denied = await tenant.agent.decide('helm uninstall billing');
  const approved = await tenant.agent.decide('rm -rf ./overlooked');
  await tenant.approver.answer(approved, 'always', { comment: 'overlooked is fine' });
  const refused = await tenant.agent.decide('rm -rf ./data');
  await tenant.approver.answer(refused, 'deny');
  const waiting = await tenant.agent.decide('rm -rf ./logs');
  return { ...tenant, allowed, denied, approved, refused, waiting };
}

describeEachStore('exports', (service) => {
  it('signs the events so that they can be checked by the documented format alone', async () => {
    const { auditor, id } = await busyTenant(service);
    const before = await auditor.events();
    const { text, done, headers } = await exported(auditor, { format: 'jsonl' });
    const [{ manifest, signature }, ...events] = jsonLines(text);
    const { pem, public_key } = await auditor.ok('GET', '/v1/signing-key');

    expect(events).toEqual(before);
    expect(chainFaults(events)).toEqual([]);
    expect(manifest).toMatchObject({
      tenant_id: id,
      first_seq: 1,
      last_seq: before.length,
      last_hash: before.at(-1).hash,
      public_key,
    });
    expect(
      verify(null, Buffer.from(canonicalize(manifest)!), createPublicKey(pem), Buffer.from(signature, 'base64')),
    ).toBe(true);
    expect(done).toMatchObject({
      progress: 1,
      records: before.length,
      bytes: Buffer.byteLength(text),
      sha256: createHash('sha256').update(text).digest('hex'),
    });
    expect(headers.get('content-disposition')).toBe(`attachment; filename="${done.filename}"`);
    expect((await auditor.events('export')).map(({ type, actor }) => `${type} ${actor.id}`)).toEqual([
      'export.requested auditor',
      'export.completed gatehouse',
      'export.downloaded auditor',
    ]);
    expect((await auditor.ok('GET', '/v1/exports')).items).toEqual([done]);
  });

  it('exports a range, and an empty one, that verify', async () => {
    const { auditor, agent } = await busyTenant(service);
    const moments = [];
    for (const command of ['ls one', 'ls two', 'ls three']) {
      await service.clock.advance('1s');
      moments.push((await auditor.ok('GET', `/v1/decisions/${(await agent.decide(command)).id}`)).at);
    }
    const { text } = await exported(auditor, { format: 'jsonl', from: moments[0], to: moments[2] });
    expect(
      jsonLines(text)
        .slice(1)
        .map(({ data }) => data.request.action.command),
    ).toEqual(['ls one', 'ls two']);
    expect(await verified(auditor, text)).toMatchObject({ valid: true, events: 2 });
    for (const range of [{ to: '2001-01-01T00:00:00Z' }, { from: '2999-01-01T00:00:00Z' }]) {
      expect(await verified(auditor, (await exported(auditor, { format: 'jsonl', ...range })).text)).toMatchObject({
        valid: true,
        events: 0,
      });
    }
    expect((await exported(auditor, { format: 'ocsf', to: '2001-01-01T00:00:00Z' })).text).toBe('');
  });

  it('gives a spreadsheet one row a decision, with its outcome and approver', async () => {
    const { auditor, approved } = await busyTenant(service);
    const { done, headers, text } = await exported(auditor, { format: 'csv' });
    const [header, ...rows] = text.trimEnd().split('\r\n');
    expect(headers.get('content-type')).toBe('text/csv; charset=utf-8');
    expect(done.bytes).toBe(Buffer.byteLength(`\uFEFF${text}`));
    expect(header).toMatch(/^seq,id,at,fleet,agent,.*,outcome,approval_id,choice,approver,/);
    expect(rows).toHaveLength(5);
    expect(rows[0]).toContain(`"'=1+1","agent",,,"command","echo ""naïve, 日本語""\nls",,"allow"`);
    expect(rows[2]).toContain(`"approved","${approved.approval.id}","always","approver","api"`);
    expect(rows[4]).toContain('"pending"');
  });

  it('gives a SIEM each decision and each outcome', async () => {
    const { auditor, approved, id } = await busyTenant(service);
    const records = jsonLines((await exported(auditor, { format: 'ocsf' })).text);
    expect(records.map(({ action_id, disposition_id }) => `${action_id}/${disposition_id}`)).toEqual([
      '1/1',
      '2/2',
      '99/14',
      '1/8',
      '99/14',
      '2/25',
      '99/14',
    ]);
    for (const record of records) {
      expect(record).toMatchObject({
        category_uid: 6,
        class_uid: 6003,
        type_uid: record.class_uid * 100 + record.activity_id,
        time: expect.any(Number),
        severity_id: expect.any(Number),
        metadata: { version: '1.8.0', profiles: ['security_control'], product: { name: 'Gatehouse' }, tenant_uid: id },
        api: { operation: expect.any(String) },
      });
    }
    expect(records[3]).toMatchObject({
      actor: { user: { name: 'approver' } },
      metadata: { correlation_uid: approved.id },
      resources: [{ name: 'rm -rf ./overlooked' }],
    });
  });

  it('confines a key to its fleet and its tenant', async () => {
    const tenant = await busyTenant(service);
    await tenant.admin.ok('POST', '/v1/fleets', { name: 'web' });
    await (await tenant.key({ role: 'agent', fleet: 'web' })).decide('ls web');
    const confined = await tenant.key({ role: 'auditor', fleet: 'web' });
    const stranger = (await service.tenant()).admin;
    const whole = (await exported(tenant.auditor, { format: 'csv' })).done;

    for (const format of ['csv', 'ocsf'])
      expect((await exported(confined, { format })).done).toMatchObject({ fleet: 'web', records: 1 });
    expect((await confined.request('POST', '/v1/exports', { format: 'jsonl' })).status).toBe(403);
    expect((await confined.ok('GET', '/v1/exports')).items).toHaveLength(2);
    for (const outsider of [confined, stranger]) {
      for (const path of [whole.id, `${whole.id}/download`])
        expect((await outsider.request('GET', `/v1/exports/${path}`)).status).toBe(404);
    }
    expect(await stranger.ok('GET', '/v1/signing-key')).not.toEqual(await confined.ok('GET', '/v1/signing-key'));
    expect((await stranger.request('POST', '/v1/erasures', { decision_id: tenant.denied.id })).status).toBe(404);
  });

  it('erases a decision from the log, the projections and stored exports, and the chain holds', async () => {
    const { admin, auditor, agent, approved, waiting } = await busyTenant(service);
    const stored = [await exported(auditor, { format: 'jsonl' }), await exported(auditor, { format: 'csv' })];
    const elsewhere = await exported(auditor, { format: 'csv', from: stored[1].done.created_at });
    const erasure = { decision_id: approved.id, reason: `it held ghp_${'a1B2'.repeat(9)}` };
    expect((await auditor.request('POST', '/v1/erasures', erasure)).status).toBe(403);
    expect((await admin.request('POST', '/v1/erasures', { decision_id: waiting.id })).status).toBe(409);

    const erased = await admin.ok('POST', '/v1/erasures', erasure);
    expect(erased).toMatchObject({
      erased: true,
      erasure: { cause: 'request', reason: expect.not.stringContaining('a1B2a1B2a1B2') },
    });
    expect(await admin.ok('POST', '/v1/erasures', erasure)).toEqual(erased);
    expect(await auditor.ok('GET', `/v1/decisions/${approved.id}`)).toEqual(erased);
    for (const path of ['/v1/events', '/v1/decisions', '/v1/approvals', '/v1/grants', '/v1/summary/unused']) {
      expect(JSON.stringify(await admin.ok('GET', path))).not.toContain('overlooked');
    }
    for (const { done } of stored)
      expect((await auditor.request('GET', `/v1/exports/${done.id}/download`)).status).toBe(410);
    expect((await auditor.request('GET', `/v1/exports/${elsewhere.done.id}/download`)).status).toBe(200);

    for (const range of [{}, { to: stored[0].done.created_at }]) {
      const { text } = await exported(auditor, { format: 'jsonl', ...range });
      expect(text).not.toContain('overlooked');
      expect(await verified(auditor, text)).toMatchObject({ valid: true, erased: 3 });
    }
    await auditor.ok('POST', '/v1/chain/checks');
    await service.runJobs();
    expect((await auditor.ok('GET', '/v1/chain')).status).toBe('intact');
    expect((await agent.decide('rm -rf ./overlooked')).verdict).toBe('allow');
  });
});

describe("the auditor's commands", () => {
  const service = useService();

  it('saves an export, and verifies it with no server', async () => {
    const { auditor, denied } = await busyTenant(service);
    const cwd = scratchFolder();
    const { file, public_key } = (await gatehouse(['export', '--json'], { as: auditor, cwd })).json();
    expect(readdirSync(cwd)).toEqual([file]);
    expect((await gatehouse(['export', '-o', file], { as: auditor, cwd })).stderr).toContain('already exists');
    expect(await gatehouse(['verify', file], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('does not prove who made it'),
    });
    expect((await gatehouse(['verify', file, '--key', public_key, '--json'], { cwd })).json()).toMatchObject({
      valid: true,
      key_checked: true,
    });

    writeFileSync(join(cwd, 'key.pem'), (await auditor.ok('GET', '/v1/signing-key')).pem);
    const input = readFileSync(join(cwd, file), 'utf8').replace('helm uninstall billing', 'helm list');
    expect(await gatehouse(['verify', '-', '--key', 'key.pem'], { cwd, input })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`Event ${denied.seq} was changed`),
    });
    expect(await gatehouse(['verify', 'absent.jsonl'], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no such file'),
    });
    expect((await gatehouse(['export', '--format', 'csv', '-o', '-'], { as: auditor })).stdout).toMatch(
      /^\uFEFFseq,id,/,
    );
  });

  it('agrees with the verifier in the manual', async () => {
    const { admin, denied } = await busyTenant(service);
    await admin.ok('POST', '/v1/erasures', { decision_id: denied.id });
    const { text } = await exported(admin, { format: 'jsonl' });
    const { public_key } = await admin.ok('GET', '/v1/signing-key');
    const [, script] = /```js\n([^]*?)```/.exec(readFileSync('docs/log-format.md', 'utf8'))!;
    const file = join(scratchFolder(), 'export.jsonl');
    const exitOn = (content: string) => {
      writeFileSync(file, content);
      return spawnSync(process.execPath, ['--input-type=module', '-', file, public_key], { input: script }).status;
    };
    expect([exitOn(text), exitOn(text.replace('./data', './date'))]).toEqual([0, 1]);
  });

  it('shows decisions, events, a story and a summary', async () => {
    const { auditor, approved } = await busyTenant(service);
    const logs = async (...args: string[]) => (await gatehouse(['logs', ...args], { as: auditor })).stdout;
    const lines = (await logs()).trimEnd().split('\n');
    expect(lines).toHaveLength(5);
    expect(lines[2]).toContain(
      `${approved.id}  ask    default/agent  [delete.recursive, approved by approver]  rm -rf ./overlooked`,
    );
    expect(
      JSON.parse(await logs('--verdict', 'ask', '--since', '1h', '-n', '2', '--json')).items.map(
        ({ outcome }) => outcome,
      ),
    ).toEqual(['denied', 'pending']);
    expect(await logs('--type', 'approval.settled')).toMatch(/approval\.settled +approver .*status=approved/);
    expect(await logs('show', approved.id)).toMatch(/^Comment +overlooked is fine$/m);
    expect(await logs('summary', '--fleet', 'default')).toContain('1 allowed, 3 asked, 1 denied');
    expect((await gatehouse(['logs', 'summary', '--agent', 'x'], { as: auditor })).stderr).toContain(
      'does not take --agent',
    );
    expect(await logs('chain', '--check')).toContain('The chain is intact');
  });

  it('follows the log', async () => {
    const { auditor, agent } = await busyTenant(service);
    const follower = startGatehouse(['logs', '--follow', '--text', 'helm', '--json'], { as: auditor });
    try {
      await eventually(() => follower.stdout.includes('billing'));
      for (const command of ['ls', 'helm list', 'helm status web']) await agent.decide(command);
      await eventually(() => follower.stdout.includes('helm status'));
    } finally {
      await follower.stop();
    }
    expect(jsonLines(follower.stdout).map(({ action }) => action.command)).toEqual([
      'helm uninstall billing',
      'helm list',
      'helm status web',
    ]);
  });

  it('sets retention and erases', async () => {
    const { admin, denied } = await busyTenant(service);
    expect((await gatehouse(['retention', 'set', '90d'], { as: admin })).stdout).toContain('kept for 90 day(s)');
    expect((await gatehouse(['retention', 'erase', denied.id, '--json'], { as: admin })).json()).toMatchObject({
      erased: true,
      id: denied.id,
    });
    expect((await gatehouse(['retention', 'set', '0'], { as: admin })).code).toBe(1);
  });
});
