/** Makes sure that a Postgres database can take an embedded store, and keeps it so until the transaction ends. */
import { setTimeout } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Db } from '../database/database.js';
import { listTenantIds } from '../event-log/whole-log.js';
import { lockRootKey } from '../secrets/key-ring.js';
import type { Table } from '../database/catalogue.js';

/** The connections of a process that has just stopped take a moment to go. */
const looks = 10;

async function countOtherConnections(db: Db): Promise<number> {
  await sql`select pg_stat_clear_snapshot()`.execute(db);
  const { rows } = await sql`
    select from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()
      and application_name <> '' and application_name in ('gatehouse', current_setting('application_name'))`.execute(
    db,
  );
  return rows.length;
}

async function refuseTenants(db: Db, incoming: readonly string[]): Promise<void> {
  const present = await listTenantIds(db);
  if (present.length === 0) return;
  throw new Error(
    present.some((id) => incoming.includes(id))
      ? 'This store has already been moved: the database has its tenants. Nothing was changed. To move it again, name an empty database in GATEHOUSE_DATABASE_URL.'
      : `The database already has ${present.length} tenant(s), and two installations cannot be merged. Nothing was changed. Name an empty database in GATEHOUSE_DATABASE_URL.`,
  );
}

async function refuseProcesses(db: Db): Promise<void> {
  for (let look = 1; (await countOtherConnections(db)) > 0; look++) {
    if (look === looks)
      throw new Error(
        'Other Gatehouse processes are connected to the database, and would go on with the root key that the move replaces. Nothing was changed. Stop them first. If they have stopped, a pooler still holds their connections: have it close them.',
      );
    await setTimeout(200);
  }
}

/** Before any migration or lock, so that naming a database that is in service disturbs nothing. */
export async function refuseUsedTarget(db: Db, incoming: readonly string[]): Promise<void> {
  const { rows } = await sql`select where to_regclass('heads') is not null`.execute(db);
  if (rows.length === 0) return;
  await refuseTenants(db, incoming);
  await refuseProcesses(db);
}

export async function claimTarget(db: Db, tables: readonly Table[], incoming: readonly string[]): Promise<void> {
  const foreign = tables.find(({ isOwn }) => !isOwn);
  if (foreign)
    throw new Error(`The database user does not own the table ${foreign.name}. Run this as the schema's owner.`);

  // A process that starts from now on waits for the new root key. One that is running would go on with the old.
  await lockRootKey(db);
  await refuseProcesses(db);
  await refuseTenants(db, incoming);
}

/** The rows that triggers derive are copied as they are: some could not be derived again after an erasure. */
export async function withoutTriggers<T>(db: Db, tables: readonly Table[], work: () => Promise<T>): Promise<T> {
  const turn = async (state: 'enable' | 'disable') => {
    for (const { name, triggers } of tables)
      for (const trigger of triggers)
        await sql`alter table ${sql.id(name)} ${sql.raw(state)} trigger ${sql.id(trigger)}`.execute(db);
  };
  await turn('disable');
  // A failure rolls the transaction back, which enables them too.
  const result = await work();
  await turn('enable');
  return result;
}
