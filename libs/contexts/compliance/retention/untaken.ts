/** The decisions that retention could erase, and that a reader whose cursor is at `seq` has not taken in full. */
import { sql } from 'kysely';
import { approvalOutcomes } from '#approvals';
import { findReportedAfter } from '#outcomes';
import type { Db } from '#platform';
import { among } from '../log/span.js';
import { dueBefore, firstKept } from './due.js';

/** Answers and reports are erased with their decision, so a decision that was taken counts while one of those has not been. */
async function isUntaken(db: Db, seq: number) {
  const answeredLater = await db
    .selectFrom(approvalOutcomes)
    .select('decision_seq')
    .where('settled_seq', '>', seq)
    .where('decision_seq', '<=', seq)
    .execute();
  const earlier = [...answeredLater.map(({ decision_seq }) => decision_seq), ...(await findReportedAfter(db, seq))];
  const first = earlier.reduce((least, each) => Math.min(least, each), seq + 1);
  return sql<boolean>`seq >= ${first} and (seq > ${seq} or ${among(earlier)})`;
}

export async function oldestUntaken(db: Db, seq: number): Promise<{ seq: number; at: Date } | undefined> {
  const untaken = dueBefore(db, Number.MAX_SAFE_INTEGER).where(await isUntaken(db, seq));
  return untaken.select(['seq', 'at']).orderBy('seq').limit(1).executeTakeFirst();
}

export async function countUntakenDue(db: Db, seq: number, days: number): Promise<number> {
  const untaken = dueBefore(db, await firstKept(db, days)).where(await isUntaken(db, seq));
  return (await untaken.select(sql<number>`count(*)`.as('due')).executeTakeFirstOrThrow()).due;
}
