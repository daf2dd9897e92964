/** Queries on a tenant's log. */
import { sql, type Expression, type Selectable } from 'kysely';
import type { LogEvent } from '#contract';
import type { Db } from '../database/database.js';
import type { Tables } from '../database/tables.js';

export const selectEvents = (db: Db) => db.selectFrom('events').selectAll('events');

export function toLogEvent(row: Selectable<Tables['events']>): LogEvent {
  const { seq, id, type, version, at, actor, data, salt, digest, prev_hash, hash } = row;
  return { seq, id, type, version, at: at.toISOString(), actor, data, salt, digest, prev_hash, hash };
}

const batchBytes = 4 * 1024 * 1024;

/** The stored size is free to read, but says little of a value that was compressed. */
const size = sql`case when pg_column_compression(data) is null then pg_column_size(data) else octet_length(data::text) end`;

/** One event can be megabytes, so whoever reads many stops at the one that fills a batch. Undefined if they all fit. */
export async function fillingSeq(
  db: Db,
  wanted: Expression<boolean>,
  order: 'asc' | 'desc' = 'asc',
): Promise<number | undefined> {
  const total = sql<number>`sum(${size}) over (order by seq ${sql.raw(order)} rows unbounded preceding)`;
  const running = db
    .selectFrom('events')
    .select(['seq', total.as('total')])
    .where(wanted);
  const filling = db.selectFrom(running.as('running')).select('seq').where('total', '>', batchBytes);
  return (await filling.orderBy('seq', order).limit(1).executeTakeFirst())?.seq;
}

/** The `seq` of the first event at or after a moment; one past the head if there is none. */
export async function firstSeqAt(db: Db, moment: Date | string): Promise<number> {
  const { seq } = await db.selectNoFrom(sql<number>`first_seq_at(${moment})`.as('seq')).executeTakeFirstOrThrow();
  return seq;
}

/** The head of the log, with the database's clock. */
export const readHead = (db: Db) =>
  db
    .selectFrom('heads')
    .select(['seq', 'hash', 'policy_epoch as epoch', sql<Date>`clock_timestamp()`.as('now')])
    .executeTakeFirstOrThrow();
