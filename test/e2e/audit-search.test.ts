/** Reading the log: events, searches, a decision's story, and summaries. */
import { beforeAll, expect, it } from 'vitest';
import { describeEachStore } from '../support/service.js';
import type { Api, Tenant } from '../support/tenant.js';

const policy = `
approvals:
  deny: ["helm uninstall *", "terraform destroy*"]
  ask: ["make deploy*", "make release*"]
command_allowlist: ["rm -r /ws/cache", "rm -r /ws/never"]
`;

const everyPage = async (api: Api, path: string) => {
  const pages = [];
  for (let next; next !== null;) {
    const page = await api.ok('GET', next ? `${path}&after=${next}` : path);
    pages.push(page.items);
    next = page.next;
  }
  return pages;
};

describeEachStore('searching and summarising', (service) => {
  let tenant: Tenant;
  let made: Record<string, { id: string; approval: { id: string } }>;
  const names = (items: { id: string }[]) =>
    items.map(({ id }) => Object.keys(made).find((name) => made[name].id === id));
  const search = async (query: string, as = tenant.auditor) =>
    names((await as.ok('GET', `/v1/decisions?${query}`)).items);

  beforeAll(async () => {
    tenant = await service.tenant();
    await tenant.publish(policy);
    await tenant.admin.ok('POST', '/v1/fleets', { name: 'web' });
    const web = await tenant.key({ role: 'agent', name: 'web-1', fleet: 'web' });
    made = {
      listed: await tenant.agent.decide('ls -l 100%_done', { agent: 'ci-7' }),
      denied: await tenant.agent.decide('helm uninstall billing'),
      approved: await tenant.agent.decide('make deploy', { agent: 'ci-7', session: 's1' }),
      refused: await web.decide('make deploy-all'),
      waiting: await web.decide('rm -rf ./Old'),
      cleared: await tenant.agent.decide('rm -r /ws/cache'),
      fetched: await web.decide({ kind: 'url', url: 'https://example.com/old' }),
    };
    await tenant.approver.answer(made.approved, 'always', { comment: 'planned' });
    await tenant.approver.answer(made.refused, 'deny');
  });

  it.each([
    ['', ['fetched', 'cleared', 'waiting', 'refused', 'approved', 'denied', 'listed']],
    ['verdict=ask', ['waiting', 'refused', 'approved']],
    ['verdict=ask&order=asc', ['approved', 'refused', 'waiting']],
    ['fleet=web&verdict=ask', ['waiting', 'refused']],
    ['agent=ci-7', ['approved', 'listed']],
    ['agent=web-1&kind=url', ['fetched']],
    ['rule=delete.recursive', ['cleared', 'waiting']],
    ['rule=delete.*&verdict=allow', ['cleared']],
    ['text=OLD', ['fetched', 'waiting']],
    ['text=%25_', ['listed']],
    ['text=command', []],
    [`text=${encodeURIComponent("' or 1=1 --")}`, []],
    ['to=2001-01-01T00:00:00Z', []],
    ['from=0000-01-01T00:00:00Z&to=9999-12-31T23:59:59-12:00&verdict=deny', ['denied']],
  ])('finds "%s"', async (query, wanted) => {
    expect(await search(query)).toEqual(wanted);
  });

  it('takes `from` as in and `to` as out', async () => {
    const { at } = await tenant.auditor.ok('GET', `/v1/decisions/${made.refused.id}`);
    expect(await search(`from=${at}`)).toContain('refused');
    expect(await search(`to=${at}`)).not.toContain('refused');
    expect(
      (await tenant.auditor.request('GET', `/v1/decisions?from=${at}&to=2001-01-01T00:00:00Z`)).body.detail,
    ).toMatch(/^from: .* is later than to/);
  });

  it('pages in both directions without a gap or a repeat', async () => {
    expect((await everyPage(tenant.auditor, '/v1/decisions?limit=3')).map(names)).toEqual([
      ['fetched', 'cleared', 'waiting'],
      ['refused', 'approved', 'denied'],
      ['listed'],
    ]);
    expect((await everyPage(tenant.auditor, '/v1/decisions?limit=1&order=asc&fleet=web')).map(names)).toEqual([
      ['refused'],
      ['waiting'],
      ['fetched'],
    ]);
    expect((await everyPage(tenant.auditor, '/v1/events?limit=2&order=desc')).flat().reverse()).toEqual(
      await tenant.auditor.events(),
    );
  });

  it('ends a page early rather than send many megabytes', async () => {
    const big = await service.tenant();
    for (let n = 0; n < 10; n++) await big.agent.decide(`echo ${'x'.repeat(500_000)}`);
    for (const path of ['/v1/events?type=decision&limit=1000', '/v1/decisions?limit=1000']) {
      const pages = await everyPage(big.auditor, path);
      expect(pages.length).toBeGreaterThan(1);
      expect(new Set(pages.flat().map(({ seq }) => seq)).size).toBe(10);
    }
  });

  it("tells a decision's whole story", async () => {
    const story = await tenant.auditor.ok('GET', `/v1/decisions/${made.approved.id}`);
    expect(story).toMatchObject({
      erased: false,
      outcome: 'approved',
      policy_revision: 1,
      request: { action: { command: 'make deploy' }, session: 's1' },
      findings: [{ pattern: 'make deploy*' }],
      answered_by: { id: 'approver' },
      approval: { status: 'approved', choice: 'always', comment: 'planned' },
    });
    expect(story.events.map(({ type }) => type)).toEqual(['decision.made', 'approval.opened', 'approval.settled']);
    const { items } = await tenant.auditor.ok('GET', '/v1/decisions?order=asc');
    expect(items.map(({ outcome }) => outcome)).toEqual([
      'allowed',
      'blocked',
      'approved',
      'denied',
      'pending',
      'allowed',
      'allowed',
    ]);
  });

  it('keeps roles, fleets and tenants apart', async () => {
    const confined = await tenant.key({ role: 'auditor', fleet: 'web' });
    const stranger = (await service.tenant()).admin;
    const status = async (as: Api, path: string) => (await as.request('GET', path)).status;
    expect(await search('', confined)).toEqual(['fetched', 'waiting', 'refused']);
    expect((await confined.ok('GET', '/v1/summary')).totals).toEqual({ allow: 1, ask: 2, deny: 0 });
    expect(new Set((await confined.events()).map(({ data }) => data.fleet))).toEqual(new Set(['web']));
    expect(await status(confined, '/v1/decisions?fleet=default')).toBe(403);
    expect(await status(confined, `/v1/decisions/${made.denied.id}`)).toBe(404);
    expect(await status(stranger, `/v1/decisions/${made.denied.id}`)).toBe(404);
    expect(await status(tenant.auditor, `/v1/decisions/${made.approved.approval.id}`)).toBe(404);
    expect(await search('', stranger)).toEqual([]);
    for (const path of ['/v1/decisions', '/v1/summary', '/v1/exports', '/v1/chain', '/v1/retention']) {
      expect([await status(tenant.agent, path), await status(tenant.approver, path)]).toEqual([403, 403]);
    }
    expect([await status(confined, '/v1/chain'), await status(confined, '/v1/retention')]).toEqual([403, 403]);
  });

  it('summarises', async () => {
    const summary = await tenant.auditor.ok('GET', '/v1/summary');
    expect(summary).toMatchObject({
      interval: 'hour',
      totals: { allow: 3, ask: 3, deny: 1 },
      fleets: [
        { fleet: 'default', allow: 2, ask: 1, deny: 1 },
        { fleet: 'web', allow: 1, ask: 2, deny: 0 },
      ],
      prompting_rules: [
        { asks: 2, approved: 1, denied: 1, expired: 0 },
        { rule: 'delete.recursive', asks: 1, approved: 0 },
      ],
      approvals: { pending: 1, approved: 1, denied: 1, expired: 0 },
      time_to_answer: { answers: 2 },
    });
    expect(summary.top_rules[0]).toEqual({ rule: 'delete.recursive', allow: 1, ask: 1, deny: 0 });
    expect(summary.over_time).toHaveLength(169);
    expect(summary.over_time.reduce((sum, { ask }) => sum + ask, 0)).toBe(3);
    const waits = (await tenant.approver.ok('GET', '/v1/approvals')).items
      .filter(({ choice }) => choice)
      .map(({ created_at, settled_at }) => (Date.parse(settled_at) - Date.parse(created_at)) / 1000);
    expect(summary.time_to_answer.longest).toBeCloseTo(Math.max(...waits), 3);
    expect(summary.time_to_answer.median).toBeCloseTo((waits[0] + waits[1]) / 2, 3);
  });

  it('summarises an empty span, and refuses one with too many points', async () => {
    expect(
      await tenant.auditor.ok('GET', '/v1/summary?from=2020-01-01T00:00:00Z&to=2020-01-03T00:00:00Z&interval=day'),
    ).toMatchObject({
      over_time: [
        { at: '2020-01-01T00:00:00.000Z', allow: 0 },
        { at: '2020-01-02T00:00:00.000Z', allow: 0 },
      ],
      fleets: [],
      time_to_answer: { answers: 0, median: null },
    });
    expect((await tenant.auditor.request('GET', '/v1/summary?interval=minute')).status).toBe(400);
  });

  it('lists the entries and grants that were never used', async () => {
    const unused = await tenant.auditor.ok('GET', '/v1/summary/unused');
    expect(unused.rules).toEqual([
      { source: 'org', list: 'approvals.deny', pattern: 'terraform destroy*' },
      { source: 'org', list: 'approvals.ask', pattern: 'make release*' },
      { source: 'org', list: 'command_allowlist', pattern: 'rm -r /ws/never' },
    ]);
    expect(unused).toMatchObject({ decisions: 7, grants: [{ text: 'make deploy' }] });
    expect((await tenant.auditor.ok('GET', '/v1/summary/unused?fleet=web')).rules).toHaveLength(5);
    await tenant.agent.decide('make deploy');
    expect((await tenant.auditor.ok('GET', '/v1/summary/unused')).grants).toEqual([]);
  });
});
