/** Queries on tenants, fleets and keys. */
import { sql, type Selectable } from 'kysely';
import type { Fleet, Key, Tenant } from '#contract';
import type { Db, Tables } from '#store';
import { noSuchFleet } from './caller.js';

/** The rows of one fleet, or (null) all of them. */
export const inFleet = (fleet: string | null, column = 'fleet') =>
  fleet === null ? sql<boolean>`true` : sql<boolean>`${sql.ref(column)} = ${fleet}`;

export const toKey = (row: Selectable<Tables['keys']>): Key => ({
  id: row.id,
  name: row.name,
  role: row.role,
  fleet: row.fleet,
  env_type: row.env_type,
  unattended: row.unattended,
  created_at: row.created_at.toISOString(),
  expires_at: row.expires_at?.toISOString() ?? null,
  revoked_at: row.revoked_at?.toISOString() ?? null,
});

export const selectKeys = (db: Db, fleet: string | null) => db.selectFrom('keys').selectAll().where(inFleet(fleet));

export async function findKey(db: Db, id: string): Promise<Key> {
  return toKey(await selectKeys(db, null).where('id', '=', id).executeTakeFirstOrThrow());
}

export async function findTenants(db: Db): Promise<Tenant[]> {
  const rows = await db.selectFrom('tenants').selectAll().orderBy('created_at').execute();
  return rows.map(({ tenant_id, name, created_at }) => ({ id: tenant_id, name, created_at: created_at.toISOString() }));
}

/** All of a tenant's fleets, or the one named. */
export async function findFleets(db: Db, only: string | null): Promise<Fleet[]> {
  const rows = await db.selectFrom('fleets').selectAll().where(inFleet(only, 'name')).orderBy('name').execute();
  return rows.map(({ name, frozen, created_at }) => ({ name, frozen, created_at: created_at.toISOString() }));
}

/** Refuses with a 404 if there is none. */
export async function findFleet(db: Db, name: string): Promise<Fleet> {
  const [fleet] = await findFleets(db, name);
  if (!fleet) throw noSuchFleet(name);
  return fleet;
}
