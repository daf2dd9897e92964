/** Reads stored events in batches that are bounded in bytes as well as in number, since one event can be megabytes. */
import { sql } from 'kysely';
import type { LogEvent } from '#contract';
import {
  readStoredEvents,
  seqAtByteLimit,
  type Database,
  type Db,
  type EventFilter,
  type Order,
  type Span,
} from '#platform';

const batchEvents = 500;

/** The events that match, up to the one that fills the batch. `filledAt` is that one's `seq`. */
export async function readBatch(
  db: Db,
  wanted: Pick<EventFilter, 'seq' | 'span'>,
  order: Order = 'asc',
): Promise<{ events: LogEvent[]; filledAt?: number }> {
  const filledAt = await seqAtByteLimit(db, wanted, order);
  const where = filledAt === undefined ? undefined : sql`seq ${sql.raw(order === 'asc' ? '<=' : '>=')} ${filledAt}`;
  return { events: await readStoredEvents(db, { ...wanted, where }, { order }), filledAt };
}

/** Every event of a span, oldest first, in one short transaction a batch. `through` is the last `seq` looked at. */
export async function* batchesOf(
  database: Database,
  tenantId: string,
  span: Span,
): AsyncGenerator<{ events: LogEvent[]; through: number }> {
  for (let through = span.first - 1; through < span.last;) {
    const part = { first: through + 1, last: Math.min(through + batchEvents, span.last) };
    const { events, filledAt } = await database.tenant(tenantId, (db) => readBatch(db, { span: part }));
    through = filledAt ?? part.last;
    yield { events, through };
  }
}
