/** The list of sinks. Their cursors and tokens are no projection, so a rebuild keeps them. */
import { on, type Projection } from '#platform';
import { sinkChanged, sinkCreated, sinkRemoved } from './events.js';

export const sinksProjection: Projection = {
  tables: ['sinks'],
  handlers: [
    on(sinkCreated, ({ db }, { id, at, data: { kind, name, target, format, options } }) =>
      db
        .insertInto('sinks')
        .values({ id, kind, name, target, format, options: JSON.stringify(options), created_at: at })
        .execute(),
    ),
    on(sinkChanged, ({ db }, { data: { sink_id, name, target, options } }) =>
      db
        .updateTable('sinks')
        .set({ name, target, options: JSON.stringify(options) })
        .where('id', '=', sink_id)
        .execute(),
    ),
    on(sinkRemoved, ({ db }, { data }) => db.deleteFrom('sinks').where('id', '=', data.sink_id).execute()),
  ],
};
