/** Reads events in batches that are bounded in bytes as well as in number, since one event can be megabytes. */
import { sql, type Expression } from 'kysely';
import type { LogEvent } from '#contract';
import { selectEvents, toLogEvent, type Database, type Db } from '#store';
import { within, type Span } from './span.js';

export type Order = 'asc' | 'desc';

const batchEvents = 500;
const batchBytes = 4 * 1024 * 1024;

/** The stored size is free to read, but says little of a value that was compressed. */
const size = sql`case when pg_column_compression(data) is null then pg_column_size(data) else octet_length(data::text) end`;

/** The events that match, up to the one that fills the batch. `filledAt` is that one's `seq`. */
export async function readBatch(
  db: Db,
  wanted: Expression<boolean>,
  order: Order = 'asc',
): Promise<{ events: LogEvent[]; filledAt?: number }> {
  const total = sql<number>`sum(${size}) over (order by seq ${sql.raw(order)} rows unbounded preceding)`;
  const running = db
    .selectFrom('events')
    .select(['seq', total.as('total')])
    .where(wanted);
  const filling = await db
    .selectFrom(running.as('running'))
    .select('seq')
    .where('total', '>', batchBytes)
    .orderBy('seq', order)
    .limit(1)
    .executeTakeFirst();
  let query = selectEvents(db).where(wanted).orderBy('seq', order);
  if (filling) query = query.where('seq', order === 'asc' ? '<=' : '>=', filling.seq);
  return { events: (await query.execute()).map(toLogEvent), filledAt: filling?.seq };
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
