/** Queries on a tenant's log. */
import { sql, type Selectable } from 'kysely';
import type { LogEvent } from '#contract';
import type { Db } from '../database/database.js';
import type { Tables } from '../schema/index.js';

export const selectEvents = (db: Db) => db.selectFrom('events').selectAll('events');

export function toLogEvent(row: Selectable<Tables['events']>): LogEvent {
  const { seq, id, type, version, at, actor, data, salt, digest, prev_hash, hash } = row;
  return { seq, id, type, version, at: at.toISOString(), actor, data, salt, digest, prev_hash, hash };
}

/** The `seq` of the first event at or after a moment; one past the head if there is none. */
export async function firstSeqAt(db: Db, moment: Date | string): Promise<number> {
  const { seq } = await db.selectNoFrom(sql<number>`first_seq_at(${moment})`.as('seq')).executeTakeFirstOrThrow();
  return seq;
}

/** The head of the log, with the database's clock. */
export const readHead = (db: Db) =>
  db.selectFrom('heads').select(['seq', 'hash', 'epoch', sql<Date>`clock_timestamp()`.as('now')]).executeTakeFirstOrThrow();

/** The event that an idempotency key was first used for. */
export async function findRepeat(db: Db, key: string): Promise<{ event: LogEvent; fingerprint: string } | undefined> {
  const row = await selectEvents(db)
    .innerJoin('idempotency_keys', 'idempotency_keys.seq', 'events.seq')
    .select('fingerprint')
    .where('key', '=', key)
    .executeTakeFirst();
  return row && { event: toLogEvent(row), fingerprint: row.fingerprint };
}
