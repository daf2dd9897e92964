/** Queries on tenants, fleets and keys. */
import { sql, type Expression, type Selectable } from 'kysely';
import { Refusal, type Fleet, type Key, type Labels, type ManagedTenant, type StandingFreeze } from '#contract';
import { eventAsJson, newest, readEvents, type Db, type Tables } from '#platform';
import { closedFleet, noSuchFleet } from './caller.js';
import { fleetFrozen, fleetLabelled, fleetUnfrozen } from './events.js';

/** The rows of one fleet, or (null) all of them. */
export const inFleet = (fleet: string | null, column = 'fleet') =>
  fleet === null ? sql<boolean>`true` : sql<boolean>`${sql.ref(column)} = ${fleet}`;

/** The same for events: one that is about a fleet keeps its name in `data.fleet`. */
export const aboutFleet = (fleet: Expression<unknown> | string | null) =>
  fleet === null ? sql<boolean>`true` : sql<boolean>`data->>'fleet' = ${fleet}`;

/** Its times are text when it was read as JSON. */
export type KeyRow = Pick<
  Key,
  'id' | 'name' | 'role' | 'fleet' | 'env_type' | 'unattended' | 'owner' | 'labels' | 'groups'
> &
  Pick<Selectable<Tables['keys']>, 'roles' | 'person_id' | 'workload_id'> &
  Record<'created_at', Date | string> &
  Record<'expires_at' | 'revoked_at' | 'refused_at', Date | string | null>;

const timeOf = (time: Date | string) => new Date(time).toISOString();

export const toKey = (row: KeyRow): Key => ({
  id: row.id,
  name: row.name,
  role: row.role,
  fleet: row.fleet,
  env_type: row.env_type,
  unattended: row.unattended,
  owner: row.owner,
  labels: row.labels,
  groups: row.groups,
  roles: row.roles ?? undefined,
  person_id: row.person_id ?? undefined,
  workload_id: row.workload_id ?? undefined,
  created_at: timeOf(row.created_at),
  expires_at: row.expires_at && timeOf(row.expires_at),
  revoked_at: row.revoked_at && timeOf(row.revoked_at),
  refused_at: row.refused_at ? timeOf(row.refused_at) : undefined,
});

/** Spelled out, so that the index of issued keys serves it. */
export const isIssued = sql<boolean>`not temporary`;

export const works = (now: Date) => sql<boolean>`revoked_at is null and (expires_at is null or expires_at > ${now})`;

export const selectKeys = (db: Db, fleet: string | null) => db.selectFrom('keys').selectAll().where(inFleet(fleet));

/** Refuses with a 404 if there is none, or if it is not of the fleet `only`. */
export async function findKey(db: Db, id: string, only: string | null = null): Promise<Key> {
  const row = await selectKeys(db, only).where('id', '=', id).executeTakeFirst();
  if (!row) throw new Refusal('not-found', 'There is no such key.');
  return toKey(row);
}

export const findKeyName = async (db: Db, id: string): Promise<string | undefined> =>
  (await db.selectFrom('keys').select('name').where('id', '=', id).executeTakeFirst())?.name;

export const keyIsRevoked = (id: Expression<unknown> | string | null) =>
  sql<boolean>`(select revoked_at from keys where tenant_id = current_tenant() and keys.id = ${id}) is not null`;

export const isOfWorkload = (keyId: Expression<unknown>, workloadId: string) =>
  sql<boolean>`(select workload_id from keys where tenant_id = current_tenant() and keys.id = ${keyId}) = ${workloadId}`;

/** A sub-select of the labels that a key has now, with its fleet's over its own. */
export const labelsOfKey = (id: Expression<unknown>) => sql<Labels>`(
  select keys.labels || fleets.labels from keys join fleets on fleets.tenant_id = keys.tenant_id and fleets.name = keys.fleet
  where keys.tenant_id = current_tenant() and keys.id = ${id})`;

/** A sub-select of when a key was first revoked, `since` a time, with which this person could answer for the fleet, or their access ended. */
export const approverRevokedAt = ({ name, fleet, since }: Record<'name' | 'fleet' | 'since', Expression<unknown>>) =>
  sql<Date | null>`least((
    select min(access_until) from people
    where tenant_id = current_tenant() and lower(name) = lower(${name}) and access_until between ${since} and now()), (
    select min(revoked_at) from keys
    where tenant_id = current_tenant() and revoked_at >= ${since} and role in ('approver', 'admin') and ${isIssued}
      and lower(name) = lower(${name}) and coalesce(keys.fleet, ${fleet}) = ${fleet}))`;

/** The ids of two of the organisation's admin keys that work whatever its provider does, or of as many as there are. */
export async function findAdminKeys(db: Db, now: Date): Promise<string[]> {
  const rows = await db
    .selectFrom('keys')
    .select('id')
    .where(sql<boolean>`role = 'admin' and fleet is null and ${isIssued} and ${works(now)}`)
    .limit(2)
    .execute();
  return rows.map(({ id }) => id);
}

/** All of them through `Database.directory`, and otherwise the one. */
export async function findManagedTenants(db: Db): Promise<ManagedTenant[]> {
  const rows = await db.selectFrom('tenants').selectAll().orderBy('created_at').execute();
  return rows.map(({ tenant_id, name, created_at, limits, suspension, deleted_at }) => ({
    id: tenant_id,
    name,
    created_at: created_at.toISOString(),
    state: deleted_at ? 'deleting' : suspension ? 'suspended' : 'active',
    suspension: suspension ?? undefined,
    limits,
  }));
}

/** The ruleset that the tenant has while its policy names none. It never changes. */
export const findDefaultRuleset = async (db: Db): Promise<number> =>
  (await db.selectFrom('tenants').select('ruleset').executeTakeFirstOrThrow()).ruleset;

/** All of a tenant's fleets, or the one named. A closed one counts only for reading its history. */
export async function findFleets(db: Db, only: string | null, { closedToo = false } = {}): Promise<Fleet[]> {
  const all = db.selectFrom('fleets').selectAll().where(inFleet(only, 'name')).orderBy('name');
  const rows = await (closedToo ? all : all.where('closed_at', 'is', null)).execute();
  return rows.map(({ name, labels, frozen, created_at, closed_at }) => ({
    name,
    labels,
    frozen,
    created_at: created_at.toISOString(),
    closed_at: closed_at?.toISOString(),
  }));
}

/** Refuses with a 404 if there is none. */
export async function findFleet(db: Db, name: string, { closedToo = false } = {}): Promise<Fleet> {
  const [fleet] = await findFleets(db, name, { closedToo: true });
  if (!fleet) throw noSuchFleet(name);
  if (fleet.closed_at && !closedToo) throw closedFleet(name);
  return fleet;
}

/** The latest freeze of each frozen fleet: of all of a tenant's, or of the one named. */
export async function findFreezes(db: Db, only: string | null): Promise<StandingFreeze[]> {
  const latest = eventAsJson({ types: [fleetFrozen], where: aboutFleet(sql.ref('fleets.name')) }, { slice: newest });
  const frozen = db.selectFrom('fleets').where('frozen', '=', true).where(inFleet(only, 'name')).orderBy('name');
  return (await frozen.select(latest.as('event')).execute()).map(({ event }) => {
    const { at, actor, data } = fleetFrozen.parse(event);
    return { ...data, frozen_by: actor.id, frozen_at: at, reason: data.reason?.trim() || null };
  });
}

/** Gives a fleet's freeze and labels at any moment of the past. */
export async function findFleetHistory(db: Db, name: string) {
  const events = await readEvents(db, { types: [fleetFrozen, fleetUnfrozen, fleetLabelled], where: aboutFleet(name) });
  return (moment: Date): Pick<Fleet, 'frozen' | 'labels'> => {
    const earlier = events.filter(({ at }) => new Date(at) <= moment);
    const switched = earlier.findLast((event) => !fleetLabelled.is(event));
    return {
      frozen: switched?.type === fleetFrozen.type,
      labels: earlier.findLast(fleetLabelled.is)?.data.labels ?? {},
    };
  };
}

/** Undefined if it has not been revoked, or was a temporary key that has since been deleted. */
export const findRevocationTime = async (db: Db, id: string): Promise<Date | undefined> =>
  (await db.selectFrom('keys').select('revoked_at').where('id', '=', id).executeTakeFirst())?.revoked_at ?? undefined;
