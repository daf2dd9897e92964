/** Identical requests wait as separate approvals, since `once` is for one run, but people are told of one at a time. */
import { sql } from 'kysely';
import type { Db } from '#platform';

/** For a pending row of `approvals`, the oldest identical request that is waiting ahead of it. */
export const originalApproval = sql<string | null>`case when approvals.status = 'pending' then (
  select earlier.id from approvals as earlier
  where tenant_id = current_tenant() and earlier.fingerprint = approvals.fingerprint
    and earlier.status = 'pending' and earlier.seq < approvals.seq
  order by earlier.seq limit 1) end`;

/** It waits behind an identical request, or the answer to another has settled it. */
export async function isDuplicate(db: Db, id: string): Promise<boolean> {
  const row = await db
    .selectFrom('approvals')
    .select(sql<string | null>`coalesce(answered_with, ${originalApproval})`.as('other'))
    .where('id', '=', id)
    .executeTakeFirst();
  return Boolean(row?.other);
}

/** The waiting requests whose turn has come, now that these are settled. */
export async function findNextDuplicates(db: Db, settled: readonly string[]): Promise<{ id: string; fleet: string }[]> {
  const { rows } = await sql<{ id: string; fleet: string }>`
    select next.id, next.fleet
    from (select distinct fingerprint from approvals where tenant_id = current_tenant() and id = any(${settled}::uuid[])) as settled,
      lateral (select id, fleet from approvals
        where tenant_id = current_tenant() and fingerprint = settled.fingerprint and status = 'pending'
        order by seq limit 1) as next`.execute(db);
  return rows;
}
