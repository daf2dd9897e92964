/** Makes a tenant's projections again from its log. */
import { sql } from 'kysely';
import type { Handlers, Projection } from './projection.js';
import { selectEvents, toLogEvent } from './reading.js';
import type { LogTransaction } from './transaction.js';

const replayPage = 200;

/** Empties the tables and replays the events, in the caller's one transaction. Returns how many were replayed. */
export async function replay(tx: LogTransaction, projections: readonly Projection[], handlers: Handlers) {
  for (const table of new Set(['owed_jobs' as const, ...projections.flatMap(({ tables }) => tables)])) {
    await tx.db.deleteFrom(table).execute();
  }
  const followed = selectEvents(tx.db).where('type', 'in', handlers.types).orderBy('seq').limit(replayPage);
  let replayed = 0;
  for (let rows = await followed.execute(); rows.length > 0;) {
    await handlers.run(tx, rows.map(toLogEvent));
    replayed += rows.length;
    rows = await followed.where('seq', '>', Math.max(...rows.map(({ seq }) => seq))).execute();
  }
  // The sweep queues whatever is still owed at the end.
  tx.dueJobs.length = 0;
  await tx.db
    .updateTable('heads')
    .set((eb) => ({ policy_epoch: sql`gen_random_uuid()`, epoch: eb('epoch', '+', 1) }))
    .execute();
  return replayed;
}
