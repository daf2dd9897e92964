/** What an erasure and retention say that they will take, and that they take just that. */
import { describe, expect, it } from 'vitest';
import { exported } from '../support/audit.js';
import { gatehouse } from '../support/cli.js';
import { describeEachStore, useService } from '../support/service.js';
import type { Api } from '../support/tenant.js';

const day = 86_400_000;
const idsOf = (files: { id: string }[]) => files.map(({ id }) => id).sort();
const stored = async (api: Api, wanted: object) => (await exported(api, wanted)).done;
const withdrawn = async (api: Api) =>
  idsOf((await api.ok('GET', '/v1/exports')).items.filter(({ status }: any) => status === 'withdrawn'));

describeEachStore('an erasure', (service) => {
  it('withdraws exactly the exports that hold the decision, as its preview said', async () => {
    const { admin, agent, approver, key } = await service.tenant();
    await admin.ok('POST', '/v1/fleets', { name: 'web' });
    const asked = await agent.decide('rm -rf ./overlooked');
    const preview = (api = admin) => api.ok('GET', `/v1/decisions/${asked.id}/erasure`);
    expect(await preview()).toMatchObject({ pending_approval_id: asked.approval.id });
    await service.clock.advance('1s');
    const from = new Date().toISOString();
    await approver.answer(asked, 'always', { comment: 'overlooked' });

    const files = await Promise.all(
      [
        { format: 'csv' },
        { format: 'csv', fleet: 'default' },
        { format: 'ocsf', from },
        { format: 'jsonl', from },
        { format: 'csv', from },
        { format: 'csv', fleet: 'web' },
        { format: 'ocsf', fleet: 'web' },
      ].map((wanted) => exported(admin, wanted)),
    );
    const holding = idsOf(files.filter(({ text }) => text.includes('overlooked')).map(({ done }) => done));
    expect(holding).toHaveLength(4);
    const { withdraws, ...rest } = await preview();
    expect([idsOf(withdraws), rest]).toEqual([holding, { events: 3, grants: 1, pending_approval_id: null }]);
    expect(idsOf((await preview(await key({ role: 'admin', fleet: 'default' }))).withdraws)).toEqual([
      files[1].done.id,
    ]);
    expect((await gatehouse(['retention', 'erase', asked.id, '--dry-run'], { as: admin })).stdout).toMatch(
      /3 event.*withdraws 4 stored.*1 grant/,
    );
    expect(await withdrawn(admin)).toEqual([]);

    await admin.ok('POST', '/v1/erasures', { decision_id: asked.id });
    expect(await withdrawn(admin)).toEqual(holding);
    for (const { done } of files) {
      const { status } = await admin.request('GET', `/v1/exports/${done.id}/download`);
      expect(status).toBe(holding.includes(done.id) ? 410 : 200);
    }

    const later = await stored(admin, { format: 'jsonl' });
    await admin.ok('POST', '/v1/erasures', { decision_id: asked.id });
    expect(await withdrawn(admin)).not.toContain(later.id);
    expect(await preview()).toMatchObject({ events: 0, withdraws: [] });
  });

  it('is followed by one check of the chain, however often that is asked for with one key', async () => {
    const { auditor } = await service.tenant();
    const check = () => auditor.request('POST', '/v1/chain/checks', undefined, { 'idempotency-key': 'once' });
    await check();
    await service.runJobs();
    expect((await check()).body).toMatchObject({ status: 'intact', checking: null });
  });
});

describe('retention', () => {
  const service = useService({ env: { GATEHOUSE_SCHEDULE_INTERVAL: '86400' } });

  /** Three decisions that are ten days old, one of them behind a grant. */
  const oldTenant = () =>
    service.clock.ago('10d', async () => {
      const tenant = await service.tenant();
      await tenant.admin.ok('POST', '/v1/fleets', { name: 'web' });
      await tenant.approver.answer(await tenant.agent.decide('rm -r out'), 'always');
      for (const command of ['ls', 'pwd']) await tenant.agent.decide(command);
      return tenant;
    });

  it('refuses a change that would take more than was seen, and accepts a repeat', async () => {
    const { admin, agent } = await oldTenant();
    const look = () => admin.ok('GET', '/v1/retention?days=5');
    const meanwhile: [() => Promise<unknown>, RegExp][] = [
      [() => admin.ok('PUT', '/v1/retention', { days: 90 }), /now kept for 90 day/],
      [() => stored(admin, { format: 'csv' }), /also withdraw the export gatehouse-/],
      [
        async () => admin.ok('DELETE', `/v1/grants/${(await admin.ok('GET', '/v1/grants')).items[0].id}`),
        /erase 3 decision\(s\), not 2/,
      ],
    ];
    for (const [change, complaint] of meanwhile) {
      const seen = await look();
      await change();
      const { status, body } = await admin.request('PUT', '/v1/retention', { days: 5, seen });
      expect([status, body.detail]).toEqual([409, expect.stringMatching(complaint)]);
    }
    const change = { days: 5, seen: await look() };
    await agent.decide('ls');
    for (const attempt of [change, change]) await admin.ok('PUT', '/v1/retention', attempt);
    expect((await admin.events('retention')).map(({ data }) => data)).toEqual([{ days: 90 }, { days: 5 }]);
    expect((await admin.request('PUT', '/v1/retention', { days: 1.5 })).body.detail).toBe(
      'days: must be a whole number',
    );
  });

  it('gives a start from which an export lasts, where one is needed and there is one', async () => {
    const { admin, agent } = await oldTenant();
    await agent.decide('ls');
    async function startUnder(days: number | null, query = '') {
      await admin.ok('PUT', '/v1/retention', { days });
      return admin.ok('GET', `/v1/exports/lasting-start${query}`);
    }
    const notNeeded = { needed: false, from: null };
    for (const days of [null, 18]) expect(await startUnder(days)).toEqual(notNeeded);
    expect(await startUnder(7)).toEqual({ needed: true, from: null });
    expect((await gatehouse(['export', '--lasting', '-o', '-'], { as: admin })).stderr).toContain('too short');
    expect(await startUnder(12, '?fleet=web')).toEqual(notNeeded);
    expect((Date.now() - Date.parse((await startUnder(12)).from)) / day).toBeCloseTo(5 - 1 / 24, 2);

    await stored(admin, { format: 'csv' });
    const { stderr } = await gatehouse(['export', '--lasting', '--format', 'csv', '-o', '-'], { as: admin });
    const [lasting, whole] = (await admin.ok('GET', '/v1/exports')).items;
    expect(stderr).toContain(`Leaving out everything before ${lasting.from}`);
    expect(lasting).toMatchObject({ status: 'done', records: 1, retention_withdraws_at: null });
    expect(whole.retention_withdraws_at).not.toBeNull();
  });

  it('says when it will withdraw an export, withdraws only those, and leaves a later one alone', async () => {
    const { id, admin, agent } = await oldTenant();
    await agent.decide('ls');
    const whole = await stored(admin, { format: 'jsonl' });
    const safe = [
      await stored(admin, { format: 'csv', fleet: 'web' }),
      await stored(admin, { format: 'jsonl', from: new Date(Date.now() - day).toISOString() }),
    ];
    const withdrawalOf = async (file: { id: string }) =>
      (await admin.ok('GET', `/v1/exports/${file.id}`)).retention_withdraws_at;

    await admin.ok('PUT', '/v1/retention', { days: 30 });
    expect(await withdrawalOf(whole)).toBeNull();
    await admin.ok('PUT', '/v1/retention', { days: 12 });
    const midnightAfter = (days: number) => new Date(Math.ceil(Date.now() / day + days) * day).toISOString();
    expect(await withdrawalOf(whole)).toBe(midnightAfter(2));

    const retention = await admin.ok('PUT', '/v1/retention', { days: 9 });
    expect(retention).toMatchObject({ due: 2, spared: { granted: 1, pending: 0 }, withdraws: [{ id: whole.id }] });
    expect((Date.now() - Date.parse(retention.cutoff)) / day).toBeCloseTo(9, 2);
    expect(retention.next_run_at).toBe(midnightAfter(0));
    expect(await Promise.all([whole, ...safe].map(withdrawalOf))).toEqual([retention.next_run_at, null, null]);

    await service.clock.set(retention.next_run_at);
    expect((await admin.ok('GET', '/v1/retention')).due).toBe(0);
    const later = await stored(admin, { format: 'jsonl' });
    for (const _round of [1, 2]) await service.clock.advance('1d');
    expect([await withdrawn(admin), await withdrawalOf(later)]).toEqual([[whole.id], null]);

    const rows = () => service.sql('select t::text from exports t where tenant_id = $1 order by seq', [id]);
    const before = await rows();
    await service.restart({ rebuild: true });
    expect(await rows()).toEqual(before);
  });
});
