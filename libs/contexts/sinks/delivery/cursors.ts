/** Queries on cursors, other than those of the worker that holds one's lease. */
import { sql } from 'kysely';
import { headRows, type Db } from '#platform';

/** Each cursor beside the head of its log. */
export const selectPositions = (db: Db) =>
  db.selectFrom('sink_cursors').innerJoin(headRows, 'head.tenant_id', 'sink_cursors.tenant_id');

/** A condition on a row of those. */
export const isDue = sql<boolean>`delivered_seq < head_seq and not paused and due_at <= now()
  and (leased_until is null or leased_until <= now())`;

/** Across tenants, the longest overdue first. It needs `Database.reachable`. */
export const findDue = (db: Db) =>
  selectPositions(db)
    .select(['head.tenant_id', 'sink_id', 'failing_since'])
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
