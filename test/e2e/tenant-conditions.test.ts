/** Every statement names its tenant. Each service of the suite also has all the queries that it ran checked when it stops. */
import { sql } from 'kysely';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Database } from '#platform';
import { citusUrl } from '../support/citus.js';
import { hasProduction } from '../support/modes.js';
import { useService } from '../support/service.js';
import { requireTenantConditions, tablesWithoutTenant } from '../support/tenant-conditions.js';

describe.skipIf(!hasProduction || citusUrl)('statements name their tenant', () => {
  const service = useService({ worker: false });

  test('the check finds a table, a join and a sub-query that do not', async () => {
    const client = new pg.Client({ connectionString: service.installation.env.GATEHOUSE_DATABASE_URL });
    await client.connect();
    onTestFinished(() => client.end());
    const own = 'keys.tenant_id = current_tenant()';
    const without = (text: string) => tablesWithoutTenant(client, text);

    expect(await without("delete from keys where name = 'x'")).toEqual(['keys']);
    expect(await without(`select from keys join fleets on fleets.name = fleet where ${own}`)).toEqual(['fleets']);
    expect(await without(`select (select frozen from fleets where name = fleet) from keys where ${own}`)).toEqual([
      'fleets',
    ]);
    expect(await without(`select from keys join fleets using (tenant_id) where ${own}`)).toEqual([]);
  });

  test("a service's query that does not is found when the service stops", async () => {
    const { id } = await service.tenant();
    await service.get(Database).tenant(id, (db) => sql`select name from fleets`.execute(db));
    await expect(requireTenantConditions(service.installation.env.GATEHOUSE_DATABASE_URL!)).rejects.toThrow(
      'fleets in: select name from fleets',
    );
  });

  test('in every SQL function', async () => {
    const tables = await service.sql(`select relname from pg_class join pg_attribute on attrelid = pg_class.oid
      where attname = 'tenant_id' and relkind in ('r', 'v')`);
    const functions = await service.sql(
      `select proname, prosrc from pg_proc where pronamespace = 'public'::regnamespace`,
    );
    const table = `(?:${tables.map(({ relname }) => relname).join('|')})\\b`;
    // From a table's name to the first word of its condition.
    const uses = new RegExp(`\\b(?:from|join|update) ${table}[^;]*?(?:\\bwhere\\s+\\S+|;)`, 'g');
    const found = functions.flatMap(({ proname, prosrc }) =>
      (prosrc.match(uses) ?? []).map((use) => `${proname}: ${use}`),
    );

    expect(found.length).toBeGreaterThan(30);
    expect(found.filter((use) => !use.endsWith('tenant_id'))).toEqual([]);
  });
});
