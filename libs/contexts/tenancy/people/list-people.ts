/** Everybody who has signed in, with what they hold now. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { toPage, type Page, type PageQuery, type Person } from '#contract';
import { Database, readHead } from '#platform';
import { requireFleetAccess } from '../caller.js';
import { findSettings } from '../identity/settings.js';
import { FilteredQuery } from '../messages.js';
import { toKey } from '../repository.js';
import { selectKeysOfPeople } from './repository.js';
import { rolesHeld } from './roles.js';

export class ListPeople extends FilteredQuery<PageQuery, Page<Person>> {}

@QueryHandler(ListPeople)
export class ListPeopleHandler implements IQueryHandler<ListPeople> {
  constructor(private readonly database: Database) {}

  execute({ caller, query: { after = 0, limit } }: ListPeople): Promise<Page<Person>> {
    requireFleetAccess(caller, null);
    return this.database.tenant(caller.tenantId, async (db) => {
      const [{ sign_in }, { now }] = [await findSettings(db), await readHead(db)];
      const people = await db
        .selectFrom('people')
        .selectAll()
        .where('seq', '>', after)
        .orderBy('seq')
        .limit(limit + 1)
        .execute();
      const ofThese = sql<boolean>`person_id = any(${people.map(({ id }) => id)}::uuid[])`;
      const keys = (await selectKeysOfPeople(db, now).where(ofThese).orderBy('seq').execute()).map(toKey);
      return toPage(people, limit, (person) => {
        const { id, name, issuer, subject, groups } = person;
        const own = keys.filter(({ person_id }) => person_id === id);
        const signIns = own.filter(({ role }) => role !== 'agent');
        return {
          id,
          name,
          issuer,
          subject,
          groups,
          roles: rolesHeld(sign_in, person),
          signed_in_at: person.signed_in_at.toISOString(),
          access_until: person.access_until.toISOString(),
          sign_ins: signIns.map(({ id, fleet, created_at, expires_at }) => ({
            id,
            fleet,
            created_at,
            expires_at: expires_at ?? created_at,
          })),
          agent_keys: own.length - signIns.length,
        };
      });
    });
  }
}
