import { DummyDriver, Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler, sql } from 'kysely';
import { expect, test } from 'vitest';
import { tenantFilters } from './tenant-filter.js';

const id = '0190c3a2-7b1e-7c55-9d3e-2f6a8b4c1d90';
const bare = new Kysely<any>({
  dialect: {
    createAdapter: () => new PostgresAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (db) => new PostgresIntrospector(db),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  },
});
const db = bare.withPlugin(tenantFilters.one(id));
const textOf = (query) => query.compile(db).sql.replaceAll(`'${id}'::uuid`, 'T').replaceAll('"', '');

test.each([
  [
    db
      .selectFrom('keys as k')
      .selectAll()
      .where(sql<boolean>`a or b`),
    'select * from keys as k where k.tenant_id = T and (a or b)',
  ],
  [
    db.selectFrom('sinks').leftJoin('sink_errors', 'sink_id', 'id').selectAll(),
    'select * from sinks left join sink_errors on sink_errors.tenant_id = T and (sink_id = id) where sinks.tenant_id = T',
  ],
  [
    db.selectFrom(db.selectFrom('keys').select('id').as('inner')).selectAll(),
    'select * from (select id from keys where keys.tenant_id = T) as inner',
  ],
  [
    db.updateTable('keys').from('fleets').set({ a: 1 }),
    'update keys set a = $1 from fleets where keys.tenant_id = T and fleets.tenant_id = T',
  ],
  [
    db.deleteFrom('keys').using('fleets'),
    'delete from keys using fleets where keys.tenant_id = T and fleets.tenant_id = T',
  ],
  [db.insertInto('keys').values([{ a: 1 }, { a: sql`b` }]), 'insert into keys (tenant_id, a) values (T, $1), (T, b)'],
  [db.insertInto('keys').values({ tenant_id: id }), 'insert into keys (tenant_id) values ($1)'],
  [sql`select from keys where tenant_id = current_tenant()`, 'select from keys where tenant_id = T'],
])('query %# names its tenant once for each table', (query, expected) => {
  expect(textOf(query)).toBe(expected);
});

test("users' text stays as it is, and only an id goes into the SQL", () => {
  const query = sql`select ${sql.lit('current_tenant()')}, ${'current_tenant()'}`;
  expect(query.compile(db)).toMatchObject({ sql: "select 'current_tenant()', $1", parameters: ['current_tenant()'] });
  expect(() => tenantFilters.one("' or true --")).toThrow('Invalid GUID');
});
