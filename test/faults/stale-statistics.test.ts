/** A tenant that Postgres has never analysed, beside older ones that it has. Costs are counted in rows read. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Installation } from '../support/installation.js';
import { hasProduction } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import type { Tenant } from '../support/tenant.js';

const tables = ['events', 'decisions', 'approvals', 'grants'];

/** Leaves `requests` approvals waiting, and 45 grants for each answer. */
async function fill({ agent, approver }: Tenant, requests: number, answers: number) {
  for (let answer = 0; answer < answers; answer++) {
    const command = Array.from({ length: 45 }, (_, n) => `rm -r granted${answer}-${n}`).join('; ');
    await approver.answer(await agent.decide(command), 'always');
  }
  return Promise.all(Array.from({ length: requests }, (_, n) => agent.decide(`rm -r x${n}`)));
}

describe.skipIf(!hasProduction)('stale statistics (production)', () => {
  let installation: Installation;
  beforeAll(async () => void (installation = await Installation.postgres()));
  afterAll(() => installation?.destroy());

  /** A connection reports what it read when it closes, so this needs the server stopped. */
  async function rowsRead() {
    const others = "select from pg_stat_activity where datname = current_database() and application_name = 'gatehouse'";
    await eventually(async () => (await installation.sql(others)).length === 0);
    const rows = await installation.sql(`select relname, (seq_tup_read + (select sum(idx_tup_read)
      from pg_stat_user_indexes where relid = tables.relid))::int as read from pg_stat_user_tables as tables`);
    return (table: string): number => rows.find(({ relname }) => relname === table).read;
  }

  test('reading and answering approvals, and a page of grants, cost what they return', async () => {
    let server = await installation.serve({ worker: false });
    for (const table of tables) await installation.sql(`alter table ${table} set (autovacuum_enabled = false)`);
    for (let older = 0; older < 2; older++) await fill(await server.tenant(), 100, 2);
    await installation.sql('analyze');
    const tenant = await server.tenant();
    const asked = await fill(tenant, 600, 23);
    const { grants, more_grants } = await tenant.admin.ok('GET', '/v1/summary/unused');
    expect(grants.length).toBeLessThanOrEqual(1000);
    for (let after = more_grants; after;) {
      const page = await tenant.admin.ok('GET', `/v1/grants?used=never&limit=1000&after=${after}`);
      grants.push(...page.items);
      after = page.next;
    }
    expect(new Set(grants.map(({ id }) => id)).size).toBe(23 * 45);
    await server.program.stop();
    const before = await rowsRead();

    server = await installation.serve({ worker: false });
    const admin = tenant.admin.at(server);
    for (const decision of asked.slice(-5)) {
      await admin.ok('GET', `/v1/approvals/${decision.approval.id}`);
      await admin.ok('GET', `/v1/decisions/${decision.id}`);
      expect((await admin.answer(decision, 'once')).status).toBe(200);
    }
    for (const list of ['approvals?status=pending&limit=5', 'approvals?limit=5', 'grants?limit=5', 'policy/revisions'])
      await admin.ok('GET', `/v1/${list}`);
    await server.program.stop();
    const after = await rowsRead();

    // One pass over the tenant's rows in any of these tables would be 600 or more.
    for (const table of tables) expect.soft(after(table) - before(table), table).toBeLessThan(500);
  });
});
