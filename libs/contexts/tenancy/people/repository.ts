/** Queries on people. */
import { sql, type Selectable } from 'kysely';
import type { Db, Tables } from '#platform';

export type PersonRow = Selectable<Tables['people']>;

export const findPerson = async (db: Db, id: string | undefined): Promise<PersonRow | undefined> =>
  id === undefined ? undefined : db.selectFrom('people').selectAll().where('id', '=', id).executeTakeFirst();

export const isNamed = (names: readonly string[]) =>
  sql<boolean>`lower(name) = any(array(select lower(unnest(${names}::text[]))))`;

/** The sign-ins and own agents' keys that have not been revoked. An agent's key that has lapsed can be renewed. */
export const selectKeysOfPeople = (db: Db, now: Date) =>
  db
    .selectFrom('keys')
    .selectAll()
    .where('person_id', 'is not', null)
    .where('revoked_at', 'is', null)
    .where(sql<boolean>`(not temporary or expires_at > ${now})`);
