/** Rebuilds and erases the index of notes. */
import { sql } from 'kysely';
import { decisionMade } from '#decisions/events';
import { eventRow, fromEvents, type Db, type Projection } from '#platform';

/** The predicate of the index on `seq`. */
const inOrder = sql<boolean>`seq > 0`;

export const sessionsProjection: Projection = {
  tables: [],
  handlers: [],
  async reindex(db, span) {
    const rows = fromEvents(
      { span, types: [decisionMade], where: sql`data ? 'notes'` },
      sql`(notes_of(${eventRow})).*`,
    );
    await db
      .deleteFrom('session_notes')
      .where(inOrder)
      .where('seq', '>=', span.first)
      .where('seq', '<=', span.last)
      .execute();
    await sql`insert into session_notes ${rows} on conflict do nothing`.execute(db);
  },
};

export async function forgetNotes(db: Db, seqs: readonly number[]): Promise<void> {
  await db
    .deleteFrom('session_notes')
    .where(inOrder)
    .where(sql<boolean>`seq = any(${seqs}::bigint[])`)
    .execute();
}
