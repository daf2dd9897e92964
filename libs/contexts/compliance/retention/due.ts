/** Which decisions are past a tenant's retention, and which of those stay all the same. */
import { sql } from 'kysely';
import { approvalsInUse } from '#approvals';
import { firstSeqAt, readHead, type Db } from '#platform';
import { allCalls, isItsApproval } from '../decisions/repository.js';

export const day = 86_400_000;

export async function retentionDays(db: Db): Promise<number | null> {
  return (await db.selectFrom('retention').select('days').executeTakeFirst())?.days ?? null;
}

export async function cutoffOf(db: Db, days: number | null): Promise<Date | null> {
  return days === null ? null : new Date((await readHead(db)).now.getTime() - days * day);
}

export const firstSeqFrom = async (db: Db, cutoff: Date | null): Promise<number> =>
  cutoff ? firstSeqAt(db, cutoff) : 1;

/** The `seq` of the oldest event that a setting keeps. */
export const firstKept = async (db: Db, days: number | null): Promise<number> =>
  firstSeqFrom(db, await cutoffOf(db, days));

/** A decision is spared while it waits for an answer, and while it is the record of why a grant stands. */
export const isDueBefore = (seq: number) =>
  sql<boolean>`decisions.seq < ${seq} and not (verdict = 'ask' and exists (
    select from ${approvalsInUse} where ${isItsApproval}))`;

/** A call that ran unasked is kept as long as a decision. */
export const dueBefore = (db: Db, seq: number) => db.selectFrom(allCalls.as('decisions')).where(isDueBefore(seq));

export async function countDue(db: Db, seq: number): Promise<number> {
  return (
    await dueBefore(db, seq)
      .select(sql<number>`count(*)`.as('due'))
      .executeTakeFirstOrThrow()
  ).due;
}

export const countSpared = (db: Db, seq: number) =>
  db
    .selectFrom(approvalsInUse)
    .select([
      sql<number>`count(*) filter (where status = 'pending')`.as('pending'),
      sql<number>`count(*) filter (where status <> 'pending')`.as('granted'),
    ])
    .where('decision_seq', '<', seq)
    .executeTakeFirstOrThrow();
