/** The table of grants. */
import { on, onRun, type Projection } from '#platform';
import { grantCreated, grantRevoked, grantUsed } from './events.js';

export const grantsProjection: Projection = {
  tables: ['grants'],
  inDatabase: [grantUsed],
  handlers: [
    on(grantCreated, ({ db }, { id, seq, at, actor, data: { session, approvers, ...terms } }) =>
      db
        .insertInto('grants')
        .values({
          ...terms,
          id,
          seq,
          key_id: session?.key_id,
          session: session?.name,
          idle: session?.idle,
          owner: actor.id,
          approvers: approvers && JSON.stringify(approvers),
          created_at: at,
        })
        .execute(),
    ),
    onRun(grantRevoked, ({ db }, events) => {
      const ids = events.map(({ data }) => data.grant_id);
      return db.deleteFrom('grants').where('id', 'in', ids).execute();
    }),
  ],
};
