/** The table of people. */
import { sql } from 'kysely';
import { on, type Projection } from '#platform';
import { isIssued } from '../repository.js';
import { accessEnded, personSignedIn } from './events.js';

export const peopleProjection: Projection = {
  tables: ['people'],
  handlers: [
    on(personSignedIn, async ({ db }, { seq, at, data }) => {
      const { person_id: id, issuer, subject, name, access_until, confirmed_by } = data;
      // A terminal's sign-in brings no news from the provider.
      if (confirmed_by) return;
      const latest = {
        name,
        aliases: JSON.stringify(data.aliases),
        groups: JSON.stringify(data.groups),
        signed_in_at: at,
        access_until,
      };
      // The slice is inside, because one around the whole value crashes Citus 13.2.
      const names = sql<string[]>`array_prepend(lower(${name}), (array_remove(people.names, lower(${name})))[1:9])`;
      await db
        .insertInto('people')
        .values({ id, seq, issuer, subject, ...latest, names: sql`array[lower(${name})]` })
        .onConflict((conflict) => conflict.columns(['tenant_id', 'id']).doUpdateSet({ ...latest, names }))
        .execute();
      await db
        .updateTable('keys')
        .set({ expires_at: access_until })
        .where('person_id', '=', id)
        .where(isIssued)
        .where('revoked_at', 'is', null)
        .execute();
    }),
    on(accessEnded, ({ db }, { at, data }) =>
      db
        .updateTable('people')
        .set({ access_until: at, groups: data.cause === 'no_role' ? '[]' : undefined })
        .where('id', '=', data.person_id)
        .execute(),
    ),
  ],
};
