/** Searches and summaries by outcome and by the words that a row shows, across a change of the clocks, and after erasures. */
import { beforeAll, describe, expect, it } from 'vitest';
import { actionText } from '#contract';
import { seedLog } from '../bench/seed.js';
import { gatehouse } from '../support/cli.js';
import { tenantAcrossClockChanges } from '../support/daylight-saving.js';
import { hasProduction } from '../support/modes.js';
import { describeEachStore, useService } from '../support/service.js';
import type { Tenant } from '../support/tenant.js';

describeEachStore('searching by outcome and by what is shown', (service) => {
  let tenant: Tenant;
  const made: Record<string, { id: string; approval: { id: string } }> = {};
  const get = (path: string, query: Record<string, string> = {}) =>
    tenant.auditor.ok('GET', `${path}?${new URLSearchParams(query).toString()}`);
  const search = async (query: Record<string, string>) =>
    (await get('/v1/decisions', { ...query, order: 'asc' })).items.map(({ id }) =>
      Object.keys(made).find((name) => made[name].id === id),
    );

  beforeAll(async () => {
    tenant = await service.tenant();
    await tenant.publish('approvals: { timeout: 1 }');
    made.expired = await tenant.agent.decide('rm -r a');
    await service.clock.advance('1s');
    await tenant.publish('approvals: { host_ask: true, deny: ["helm *"] }');
    made.allowed = await tenant.agent.decide('ls', { agent: 'Build-7' });
    made.blocked = await tenant.agent.decide('helm uninstall x', { agent: 'build-70' });
    made.approved = await tenant.agent.decide('rm -r b');
    made.denied = await tenant.agent.decide('rm -r c');
    made.pending = await tenant.agent.decide('rm -r d');
    made.handed_to_host = await tenant.agent.decide('rm -r e', { host_can_ask: true });
    await tenant.approver.answer(made.approved, 'once');
    await tenant.approver.answer(made.denied, 'deny');
  });

  it('finds, counts and summarises each outcome alike', async () => {
    const { outcomes, prompting_rules, rule_counts } = await get('/v1/summary');
    for (const outcome of Object.keys(made)) {
      expect(await search({ outcome })).toEqual([outcome]);
      expect(await get('/v1/decisions/count', { outcome })).toMatchObject({ count: outcomes[outcome], exact: true });
    }
    expect(await search({ outcome: 'blocked, denied,expired' })).toEqual(['expired', 'blocked', 'denied']);
    expect(prompting_rules).toMatchObject([{ asks: 5, pending: 1, handed_to_host: 1 }]);
    expect(rule_counts).toEqual({ deciding: 2, prompting: 1 });
    expect((await tenant.auditor.request('GET', '/v1/decisions?outcome=deny')).body.detail).toMatch(/outcome.*blocked/);
  });

  it('finds an agent by part of its name or its key, and suggests names', async () => {
    expect(await search({ agent_contains: 'BUILD' })).toEqual(['allowed', 'blocked']);
    expect(await search({ agent_contains: 'agen' })).toHaveLength(7);
    expect(await get('/v1/decisions/agents')).toEqual({ names: ['agent', 'build-70', 'Build-7'], complete: true });
  });

  it('gives the command line the same', async () => {
    const logs = (...args: string[]) => gatehouse(['logs', ...args], { as: tenant.auditor });
    const [counted, cut, summary] = await Promise.all([
      logs('count', '--outcome', 'blocked,denied', '--agent-contains', 'build'),
      logs('-n', '2'),
      logs('summary'),
    ]);
    expect(counted.stdout).toBe('1 decision(s).\n');
    expect(cut.stderr).toContain('These are the newest 2.');
    expect(summary.stdout).toContain('Refused in all: 3');
  });

  it('finds every kind of action by the text that is shown for it', async () => {
    const { agent, auditor } = await service.tenant();
    const found = async (text: string) =>
      (await auditor.ok('GET', `/v1/decisions?text=${encodeURIComponent(text)}`)).items.map(({ id }) => id);
    const tool = await agent.decide({
      kind: 'tool',
      server: 'db',
      name: 'query',
      arguments: { sql: 'select "a", b: c', dir: 'C:\\Users\\ann', rows: [1, 2] },
    });
    await agent.decide({ kind: 'tool', server: 'db', name: 'ping' });
    await agent.decide({ kind: 'file', operation: 'read', path: 'a b.txt' });
    await agent.decide({ kind: 'url', url: 'https://example.com/?a=b' });
    await agent.decide({ kind: 'container', image: 'alpine' });
    await agent.decide({
      kind: 'container',
      image: 'node:22',
      flags: ['--cap-add', 'NET_RAW', '--label=a="b"'],
      mounts: ['/srv/a:/a', { source: '/srv/b', target: '/b' }, { source: '/srv/c' }],
    });
    const { items } = await auditor.ok('GET', '/v1/decisions');
    expect(items).toHaveLength(6);
    for (const { id, action } of items) expect(await found(actionText(action)), actionText(action)).toEqual([id]);
    for (const text of ['C:\\Users', 'select "a", b', '"rows":[1,2]']) expect(await found(text)).toEqual([tool.id]);
    expect(await found('source')).toEqual([]);
  });

  it('reports a reversed range in the offsets that it was given in', async () => {
    const range = new URLSearchParams({ from: '2026-10-25T02:10:00+01:00', to: '2026-10-25T02:50:00+02:00' });
    for (const path of ['/v1/decisions', '/v1/decisions/count', '/v1/summary', '/v1/summary/unused'])
      expect((await tenant.auditor.request('GET', `${path}?${range.toString()}`)).body.detail).toBe(
        'from: 2026-10-25T02:10:00+01:00 is later than to, which is 2026-10-25T02:50:00+02:00.',
      );
  });
});

describe('searching a long past', () => {
  const service = useService();
  let berlin: Tenant;
  beforeAll(async () => {
    berlin = await tenantAcrossClockChanges(service);
  });

  it.each([
    ['2025-03-30T00:00:00+01:00', '2025-03-31T00:00:00+02:00', 23, ['before the gap', 'after the gap']],
    [
      '2025-10-26T00:00:00+02:00',
      '2025-10-27T00:00:00+01:00',
      25,
      ['first half past two', 'second half past two', 'late on the long day'],
    ],
    ['2025-10-26T02:45:00+02:00', '2025-10-26T02:40:00+01:00', 2, ['second half past two']],
  ])('across a change of daylight-saving time, from %s to %s touches %i hours', async (from, to, hours, names) => {
    const { auditor } = berlin;
    const range = new URLSearchParams({ from, to }).toString();
    const { items } = await auditor.ok('GET', `/v1/decisions?${range}&order=asc`);
    expect(items.map(({ action }) => action.command.slice('echo '.length))).toEqual(names);
    expect((await auditor.ok('GET', `/v1/decisions/count?${range}`)).count).toBe(names.length);
    const { over_time } = await auditor.ok('GET', `/v1/summary?${range}&interval=hour`);
    expect(over_time).toHaveLength(hours);
    expect(over_time.reduce((sum, { allow }) => sum + allow, 0)).toBe(names.length);
  });

  it('claims nothing about the part of a span that has been erased', async () => {
    const tenant = await service.tenant();
    await tenant.publish('approvals: { deny: ["helm *"] }');
    const matched = await tenant.agent.decide('helm uninstall x');
    await service.clock.advance('2d');
    const { at } = await tenant.auditor.ok('GET', `/v1/decisions/${matched.id}`);
    await tenant.agent.decide('ls');
    await tenant.admin.ok('POST', '/v1/erasures', { decision_id: (await tenant.agent.decide('pwd')).id });
    await tenant.admin.ok('PUT', '/v1/retention', { days: 1 });
    await service.clock.advance('1h');

    const erased = { until: at, on_request: 1 };
    expect(await tenant.auditor.ok('GET', '/v1/summary/unused')).toMatchObject({ from: at, erased, decisions: 1 });
    expect((await tenant.auditor.ok('GET', '/v1/summary')).erased).toEqual(erased);
    const sinceYesterday = `from=${service.clock.in(-86_400_000)}`;
    expect((await tenant.auditor.ok('GET', `/v1/decisions/count?${sinceYesterday}`)).erased).toEqual({
      until: null,
      on_request: 1,
    });
  });
});

describe.skipIf(!hasProduction)('counting a long log', () => {
  const service = useService({ worker: false });

  it('stops counting at a bound, and says so', async () => {
    const tenant = await service.tenant();
    await seedLog(service.installation, tenant, { events: 10_100, work: [['ls']] });
    expect(await tenant.auditor.ok('GET', '/v1/decisions/count')).toMatchObject({ count: 10_000, exact: false });
    expect(await tenant.auditor.ok('GET', '/v1/decisions/count?verdict=deny')).toMatchObject({ count: 0, exact: true });
  });
});
