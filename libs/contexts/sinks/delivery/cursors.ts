/** Queries on cursors, other than those of the worker that holds one's lease. */
import { sql } from 'kysely';
import type { Db } from '#platform';

/** A condition on a row of `sink_positions`. */
export const isDue = sql<boolean>`delivered_seq < head_seq and not paused and due_at <= now()
  and (leased_until is null or leased_until <= now())`;

/** For a row of `sink_positions`: the age of the oldest event beyond the cursor. */
export const lagSeconds = sql<number>`case when delivered_seq < head_seq
  then greatest(0, round(extract(epoch from now() - event_time(sink_positions.tenant_id, delivered_seq + 1)), 1))::float8
  else 0 end`;

/** Across tenants, the longest overdue first. It needs `Database.directory`. */
export const findDue = (db: Db) =>
  db
    .selectFrom('sink_positions')
    .select(['tenant_id', 'sink_id', 'failing_since'])
    .where(isDue)
    .orderBy('due_at')
    .limit(5000)
    .execute();

/** A running turn ends after its batch, and the next one is due at once, with the receiver's limits to be found again. */
export const interrupt = (db: Db, sinkId: string, paused?: boolean) =>
  db
    .updateTable('sink_cursors')
    .set({ interrupted: true, due_at: sql`now()`, max_bytes: null, paused })
    .where('sink_id', '=', sinkId)
    .execute();
