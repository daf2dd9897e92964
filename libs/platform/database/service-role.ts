/** Lets a role that does not own the schema run the API and the workers. */
import { sql } from 'kysely';
import type { Database } from './database.js';

/** Grants what every start needs beyond `gatehouse_app`. These tables exist only after the first migration. */
export async function grantServiceRole({ owner }: Database, role: string): Promise<void> {
  const { rows } = await sql<{ member: boolean }>`
    select pg_has_role(oid, 'gatehouse_app', 'member') as member from pg_roles where rolname = ${role}`.execute(owner);
  const quoted = `"${role.replaceAll('"', '""')}"`;
  if (!rows[0]) {
    throw new Error(
      `The database has no role ${quoted}. As an administrator, run: CREATE ROLE ${quoted} LOGIN PASSWORD '…' IN ROLE gatehouse_app;`,
    );
  }
  if (!rows[0].member)
    throw new Error(
      `The role ${quoted} is not in gatehouse_app. As an administrator, run: GRANT gatehouse_app TO ${quoted};`,
    );
  await sql`grant select on kysely_migration, kysely_migration_lock to ${sql.id(role)}`.execute(owner);
  await sql`grant select, insert, update on root_key to ${sql.id(role)}`.execute(owner);
  // These two are used without `set role`, so a role with NOINHERIT needs its own grants.
  await sql`grant select, insert, update on database_state to ${sql.id(role)}`.execute(owner);
  await sql`grant execute on function delete_log to ${sql.id(role)}`.execute(owner);
}
