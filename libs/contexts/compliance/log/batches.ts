/** Reads events in batches that are bounded in bytes as well as in number, since one event can be megabytes. */
import type { Expression } from 'kysely';
import type { LogEvent } from '#contract';
import { fillingSeq, selectEvents, toLogEvent, type Database, type Db } from '#platform';
import { within, type Span } from './span.js';

export type Order = 'asc' | 'desc';

const batchEvents = 500;

/** The events that match, up to the one that fills the batch. `filledAt` is that one's `seq`. */
export async function readBatch(
  db: Db,
  wanted: Expression<boolean>,
  order: Order = 'asc',
): Promise<{ events: LogEvent[]; filledAt?: number }> {
  const filledAt = await fillingSeq(db, wanted, order);
  let query = selectEvents(db).where(wanted).orderBy('seq', order);
  if (filledAt !== undefined) query = query.where('seq', order === 'asc' ? '<=' : '>=', filledAt);
  return { events: (await query.execute()).map(toLogEvent), filledAt };
}

/** Every event of a span, oldest first, in one short transaction a batch. `through` is the last `seq` looked at. */
export async function* batchesOf(
  database: Database,
  tenantId: string,
  span: Span,
): AsyncGenerator<{ events: LogEvent[]; through: number }> {
  for (let through = span.first - 1; through < span.last;) {
    const part = { first: through + 1, last: Math.min(through + batchEvents, span.last) };
    const { events, filledAt } = await database.tenant(tenantId, (db) => readBatch(db, within(part)));
    through = filledAt ?? part.last;
    yield { events, through };
  }
}
