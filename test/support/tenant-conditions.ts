/**
 * Holds every query that a test makes a service run to naming its tenant, which Citus needs to send it to one worker.
 * Postgres plans each once, as a superuser. Row-level security then adds nothing, so the plan has only the query's own conditions.
 */
import pg from 'pg';

const seen = new Set<string>();
const unchecked = new Map<string, unknown[]>();
const inTenant = new WeakSet<object>();

const send = Reflect.get(pg.Client.prototype, 'query') as (...given: unknown[]) => unknown;
pg.Client.prototype.query = function (this: pg.Client, config: Partial<pg.QueryConfig>, ...rest: unknown[]) {
  const { text = '', values = [] } = config;
  if (text.startsWith('begin;') && text.includes('gatehouse.tenant')) inTenant.add(this);
  else if (text === 'commit' || text === 'rollback') inTenant.delete(this);
  else if (inTenant.has(this) && !seen.has(text)) {
    seen.add(text);
    unchecked.set(text, values);
  }
  return send.call(this, config, ...rest);
} as never;

/** A constant, or what `current_tenant()` becomes. The view `standing_grants` has another form on Citus. */
const namesTenant = /\btenant_id = ('|CASE WHEN|grants(_\d+)?\.tenant_id)/;

function* scansOf(plan) {
  // Postgres leaves the conditions off a scan that it will never run.
  if (plan['One-Time Filter'] === 'false') return;
  if (plan['Relation Name'] && plan['Node Type'] !== 'ModifyTable') yield plan;
  for (const child of plan.Plans ?? []) yield* scansOf(child);
}

/** The tables that a query reads without naming a tenant. */
export async function tablesWithoutTenant(client: pg.Client, text: string, values: unknown[] = []): Promise<string[]> {
  const { rows } = await client.query(`explain (format json) ${text}`, values);
  const named = await client.query(
    "select attrelid::regclass::text as name from pg_attribute where attname = 'tenant_id'",
  );
  return [...scansOf(rows[0]['QUERY PLAN'][0].Plan)]
    .filter((scan) => named.rows.some(({ name }) => name === scan['Relation Name']))
    .filter((scan) => !namesTenant.test([scan['Index Cond'], scan['Recheck Cond'], scan.Filter].join()))
    .map((scan) => scan['Relation Name']);
}

/** Checks the queries that this process has run since the last call. */
export async function requireTenantConditions(databaseUrl: string) {
  const queries = [...unchecked].filter(([text]) => /^\s*\(?(select|insert|update|delete|with)\b/.test(text));
  unchecked.clear();
  if (queries.length === 0) return;
  const client = new pg.Client({ connectionString: databaseUrl });
  await client.connect();
  const faults = [];
  for (const [text, values] of queries) {
    // Some tests send values that Postgres refuses. That query is checked when it next runs.
    const tables = await tablesWithoutTenant(client, text, values).catch((error) => {
      if (!error.code?.startsWith('22')) throw error;
      seen.delete(text);
      return [];
    });
    if (tables.length > 0) faults.push(`${tables.join(', ')} in: ${text}`);
  }
  await client.end();
  if (faults.length > 0) throw new Error(`Add "tenant_id = current_tenant()" for ${faults.join('\n\nand for ')}`);
}
