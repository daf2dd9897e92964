/** Shards an installation by tenant on Citus, in one transaction. Run again, it takes up the tables and functions that are new. */
import { sql, type Kysely } from 'kysely';
import { isByTenant, listTables } from '../catalogue.js';
import type { Database } from '../database.js';
import { fieldOf } from '../errors.js';
import type { Tables } from '../tables.js';

type Owner = Kysely<Tables>;

/** Milliseconds. One statement copies a whole table. */
const longestCopy = 7 * 24 * 3600 * 1000;

export interface Distribution {
  /** Those that this run distributed. */
  readonly tables: string[];
  readonly shards: number;
  readonly workers: number;
}

/** `heads` is first, since the others are placed beside it. `tenants` stays on the coordinator, to be read while a worker is down. */
async function undistributedTables(db: Owner): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`select logicalrelid::text as name from pg_dist_partition`.execute(db);
  const left = new Set(['tenants', ...rows.map(({ name }) => name)]);
  const all = (await listTables(db)).filter(isByTenant).map(({ name }) => name);
  return [...new Set(['heads', ...all])].filter((name) => !left.has(name));
}

/** Returns the statements that create them again. */
async function dropTriggers(db: Owner, tables: readonly string[]): Promise<string[]> {
  const { rows } = await sql<{ name: string; of: string; definition: string }>`
    select tgname as name, tgrelid::regclass::text as of, pg_get_triggerdef(oid) as definition
    from pg_trigger where tgrelid = any(${tables}::regclass[]) and not tgisinternal`.execute(db);
  for (const { name, of } of rows) await sql`drop trigger ${sql.id(name)} on ${sql.id(of)}`.execute(db);
  return rows.map(({ definition }) => definition);
}

/**
 * Row-level security goes on binding `gatehouse_app`, but no longer the tables' owner. Citus fills shards as that owner, by
 * COPY and by logical replication, and Postgres refuses both under row-level security.
 */
async function shardTables(db: Owner, tables: readonly string[]): Promise<void> {
  // It guards against the first release, which cannot run on Citus, and it reads another table, which a shard's policy cannot.
  for (const table of tables) await sql`drop policy if exists readable_format on ${sql.id(table)}`.execute(db);
  // Queries now show the planner their tenant. With no statistics on it, a new tenant is not expected to have one row.
  for (const table of tables)
    await sql`alter table ${sql.id(table)} no force row level security, alter tenant_id set statistics 0`.execute(db);
  for (const table of tables) {
    const beside = table === 'heads' ? 'none' : 'heads';
    await sql`select create_distributed_table(${table}, 'tenant_id', colocate_with => ${beside})`.execute(db);
  }
  for (const table of tables) await sql`select truncate_local_data_after_distributing_table(${table})`.execute(db);
}

/** Citus carries a query's tenant into a view's joins, but not into its sub-queries. Replacing a view locks it. */
const views = sql`
  do $$ begin
    if pg_get_viewdef('standing_grants'::regclass) !~ 'LEFT JOIN' then
      create or replace view standing_grants with (security_invoker) as
        select grants.* from grants left join keys on keys.tenant_id = grants.tenant_id and keys.id = grants.key_id
        where grant_lasts(void, grants.expires_at, idle, coalesce(last_used_at, grants.created_at)) and keys.revoked_at is null;
    end if;
  end $$`;

const functions = sql`
  create or replace function is_distributed() returns boolean language sql immutable return true;

  -- A function confines itself only on the node that runs it. Had its shard just moved, it would see no rows, and answer wrongly.
  create or replace function require_confinement() returns uuid language plpgsql stable as $$ begin
    if current_setting('gatehouse.tenant', true) <> '' or current_setting('gatehouse.directory', true) = 'on' then return null; end if;
    raise 'the query has reached a shard without its tenant' using errcode = 'cannot_connect_now';
  end $$;
  create or replace function current_tenant() returns uuid language sql stable
    return coalesce(nullif(current_setting('gatehouse.tenant', true), '')::uuid, require_confinement());

  -- Null for all tenants. It reads only what the coordinator has.
  create or replace function tenant_workers(wanted uuid[]) returns table (id uuid, worker text)
  language plpgsql set role = gatehouse_app as $$ begin
    perform set_config('gatehouse.directory', 'on', true);
    return query select tenant_id, groupid::text
      from (select tenant_id, get_shard_id_for_distribution_column('heads', tenant_id) as shardid from tenants
        where wanted is null or tenant_id = any(wanted)) as listed
      join pg_dist_placement using (shardid);
  end $$`;

async function listFunctions(db: Owner) {
  const { rows } = await sql<{ signature: string; takesTenant: boolean; goesAhead: boolean }>`
    select oid::regprocedure::text as signature, coalesce(proargnames[1] = 'tenant', false) as "takesTenant",
      (prosqlbody is not null or proacl is not null)
        and not exists (select from pg_type where oid = any(proargtypes) and typrelid <> 0) as "goesAhead"
    from pg_proc
    where pronamespace = current_schema()::regnamespace and oid not in (select objid from pg_depend where deptype = 'e')
    order by oid`.execute(db);
  return rows;
}

/**
 * What was made before Citus was added is not on the workers. The plain SQL functions that tables depend on would deadlock
 * if they were sent within the transaction. One that is granted to a role has Citus keep that role alike on all nodes.
 */
async function sendFunctionsAhead(owner: Owner): Promise<void> {
  for (const { signature, goesAhead } of await listFunctions(owner))
    if (goesAhead) await sql`select create_distributed_function(${signature})`.execute(owner);
}

/** A function whose first argument is a tenant runs on that tenant's worker, when it is called outside a transaction. */
async function delegateFunctions(db: Owner): Promise<void> {
  for (const { signature, takesTenant } of await listFunctions(db)) {
    await sql`select create_distributed_function(${signature} ${sql.raw(takesTenant ? ", 'tenant', 'heads'" : '')})`.execute(
      db,
    );
    // Citus needs a statement's values to choose its shard.
    if (takesTenant) await sql`alter function ${sql.raw(signature)} reset plan_cache_mode`.execute(db);
  }
}

async function requireCoordinator(owner: Owner): Promise<void> {
  const { rows } = await sql`select from pg_extension where extname = 'citus'`.execute(owner);
  if (rows.length === 0)
    throw new Error(
      'This database does not have the Citus extension. Run CREATE EXTENSION citus in it on the coordinator and on each worker, and add the workers with citus_add_node.',
    );
  const node = owner.selectNoFrom(sql<boolean>`citus_is_coordinator()`.as('coordinates'));
  if (!(await node.executeTakeFirstOrThrow()).coordinates)
    throw new Error("GATEHOUSE_DATABASE_URL names one of Citus' workers. Give it the coordinator.");
}

/** A process chooses at its start how it talks to the database. */
async function requireNoProcesses(db: Owner): Promise<void> {
  const { rows } = await sql`select from pg_stat_activity
    where datname = current_database() and application_name = 'gatehouse' and pid <> pg_backend_pid()`.execute(db);
  if (rows.length > 0)
    throw new Error(
      'Other Gatehouse processes are connected to this database. Stop them, and start them again afterwards.',
    );
}

/** The coordinator connects to a worker as the role that is running the query. */
async function requireAppRoleOnWorkers(owner: Owner): Promise<void> {
  const { rows: closed } = await sql`select from pg_roles where rolname = 'gatehouse_app' and not rolcanlogin`.execute(
    owner,
  );
  if (closed.length > 0)
    await sql`alter role gatehouse_app login`.execute(owner).catch((error: unknown) => {
      if (fieldOf(error, 'code') !== '42501') throw error;
      throw new Error(
        "Citus' nodes connect to each other as gatehouse_app. As an administrator, run: ALTER ROLE gatehouse_app LOGIN;",
      );
    });
  const refused = await owner.transaction().execute(async (db) => {
    await sql`set local role gatehouse_app`.execute(db);
    const attempts = sql<{ worker: string }>`
      select nodename || ':' || nodeport as worker from run_command_on_workers('select 1') where not success`;
    return (await attempts.execute(db)).rows.map(({ worker }) => worker);
  });
  if (refused.length > 0)
    throw new Error(
      `The coordinator cannot connect to ${refused.join(', ')} as gatehouse_app. Check that the role exists there and may log in, that pg_hba.conf lets it in, and that its password or certificate is in pg_dist_authinfo.`,
    );
}

export async function distribute(database: Database): Promise<Distribution> {
  const owner = database.ownerWithin(longestCopy);
  await requireCoordinator(owner);
  if (!database.isDistributed) {
    await requireNoProcesses(owner);
    await sendFunctionsAhead(owner);
  }
  await requireAppRoleOnWorkers(owner);
  return owner.transaction().execute(async (db) => {
    await sql`set local citus.enable_unsafe_triggers = on; set local citus.multi_shard_modify_mode = sequential`.execute(
      db,
    );
    const names = await undistributedTables(db);
    // They would derive rows again from those that are copied.
    const triggers = await dropTriggers(db, names);
    await shardTables(db, names);
    await views.execute(db);
    await functions.execute(db);
    await delegateFunctions(db);
    for (const trigger of triggers) await sql.raw(trigger).execute(db);
    const { rows } = await sql<Omit<Distribution, 'tables'>>`
      select count(*) as shards, count(distinct groupid) as workers
      from pg_dist_shard join pg_dist_placement using (shardid) where logicalrelid = 'heads'::regclass`.execute(db);
    return { tables: names, shards: 0, workers: 0, ...rows[0] };
  });
}
