/** Queries on people. */
import { sql, type Selectable } from 'kysely';
import { Refusal } from '#contract';
import type { Db, Tables } from '#platform';
import { requireFleetAccess, type Caller } from '../caller.js';

export type PersonRow = Selectable<Tables['people']>;

export const findPerson = async (db: Db, id: string | undefined): Promise<PersonRow | undefined> =>
  id === undefined ? undefined : db.selectFrom('people').selectAll().where('id', '=', id).executeTakeFirst();

/** People belong to no one fleet, so only the organisation's keys act on them. */
export async function requirePerson(db: Db, caller: Caller, id: string): Promise<PersonRow> {
  requireFleetAccess(caller, null);
  const person = await findPerson(db, id);
  if (!person) throw new Refusal('not-found', 'There is no such person.');
  return person;
}

export const isNamed = (names: readonly string[]) =>
  sql<boolean>`lower(name) = any(array(select lower(unnest(${names}::text[]))))`;

/** The other names of whoever has signed in under this one. */
export async function findOtherNames(db: Db, name: string): Promise<string[]> {
  const rows = await db
    .selectFrom('people')
    .select('names')
    .where(sql<boolean>`lower(${name}) = any(names)`)
    .limit(10)
    .execute();
  return rows.flatMap(({ names }) => names).filter((other) => other !== name.toLowerCase());
}

/** The sign-ins and own agents' keys that have not been revoked. An agent's key that has lapsed can be renewed. */
export const selectKeysOfPeople = (db: Db, now: Date) =>
  db
    .selectFrom('keys')
    .selectAll()
    .where('person_id', 'is not', null)
    .where('revoked_at', 'is', null)
    .where(sql<boolean>`(not temporary or expires_at > ${now})`);
