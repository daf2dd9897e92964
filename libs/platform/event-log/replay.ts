/** Makes a tenant's projections again from its log. */
import { randomUUID } from 'node:crypto';
import { removeAllJobs } from '../jobs/outbox.js';
import type { Handlers, Projection } from './projection.js';
import { readEvents } from './reading.js';
import type { LogTransaction } from './transaction.js';

const replayPage = 200;

/** Empties the tables and replays the events, in the caller's one transaction. Returns how many were replayed. */
export async function replay(tx: LogTransaction, projections: readonly Projection[], handlers: Handlers) {
  await removeAllJobs(tx.db);
  for (const table of projections.flatMap(({ tables }) => tables)) await tx.db.deleteFrom(table).execute();
  for (const projection of projections) await projection.clear?.(tx.db);
  const types = handlers.types.map((type) => ({ type }));
  const pageAfter = (after?: number) => readEvents(tx.db, { types, after }, { order: 'asc', limit: replayPage });
  let replayed = 0;
  for (let events = await pageAfter(); events.length > 0; events = await pageAfter(events.at(-1)?.seq)) {
    await handlers.run(tx, events);
    replayed += events.length;
  }
  // The sweep queues whatever is still pending at the end.
  tx.dueJobs.length = 0;
  await tx.db
    .updateTable('heads')
    .set((eb) => ({ policy_epoch: randomUUID(), epoch: eb('epoch', '+', 1) }))
    .execute();
  return replayed;
}
