/** The table of decisions. To spare a decision a round trip, `append_events` fills it, with the SQL function `decision_of`. */
import { sql } from 'kysely';
import { decisionMade } from '#decisions';
import { eventRow, fromEvents, type Projection } from '#platform';
import { within } from '../log/span.js';

export const decisionsProjection: Projection = {
  tables: [],
  handlers: [],
  async reindex(db, span) {
    const rows = fromEvents(
      { span, types: [decisionMade], where: sql`data is not null` },
      sql`(decision_of(${eventRow})).*`,
    );
    await db.deleteFrom('decisions').where(within(span)).execute();
    await sql`insert into decisions ${rows} on conflict do nothing`.execute(db);
  },
};
