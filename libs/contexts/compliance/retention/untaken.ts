/** The decisions beyond a cursor that retention could erase. */
import { sql } from 'kysely';
import type { Db } from '#platform';
import { dueBefore, firstKept } from './due.js';

export async function oldestErasableAfter(db: Db, seq: number): Promise<Date | undefined> {
  const erasable = dueBefore(db, Number.MAX_SAFE_INTEGER).where('seq', '>', seq);
  return (await erasable.select('at').orderBy('seq').limit(1).executeTakeFirst())?.at;
}

export async function countDueAfter(db: Db, seq: number, days: number): Promise<number> {
  const untaken = dueBefore(db, await firstKept(db, days)).where('seq', '>', seq);
  return (await untaken.select(sql<number>`count(*)`.as('due')).executeTakeFirstOrThrow()).due;
}
