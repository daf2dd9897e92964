/** Once duties are separated, a grant ends with the access of anybody who gave it. */
import type { Actor } from '#contract';
import type { Db, LogTransaction } from '#platform';
import { dutiesAreSeparated, findRightsToApprove, isSameHolder, type Holder } from '#tenancy';
import { appendAll } from '../append-all.js';
import { grantRevoked } from './events.js';

/** `unnamed` are those whom no chat channel names any longer. */
export async function findLeaversGrants(db: Db, unnamed: readonly string[] = []) {
  if (!(await dutiesAreSeparated(db))) return [];
  const rows = await db
    .selectFrom('standing_grants')
    .select(['id', 'fleet', 'owner', 'approvers', 'created_at'])
    .execute();
  const grants = rows.map((row) => ({ ...row, approvers: row.approvers ?? [{ name: row.owner }] }));
  const holders = new Map(
    grants.flatMap(({ approvers }) => approvers).map((holder) => [JSON.stringify(holder), holder]),
  );
  const rightsOf = await findRightsToApprove(db, [...holders.values()]);

  function hasLeft(approver: Holder, fleet: string, since: Date): boolean {
    const rights = rightsOf(approver, fleet);
    if (rights.some(({ endedAt }) => !endedAt)) return false;
    // Somebody who answers only in a chat has no such right, and has not left for that.
    const wasUnnamed = unnamed.some((name) => isSameHolder({ name }, approver));
    return approver.id !== undefined || wasUnnamed || rights.some(({ endedAt = since }) => endedAt >= since);
  }

  return grants
    .filter(({ approvers, fleet, created_at }) => approvers.some((approver) => hasLeft(approver, fleet, created_at)))
    .map(({ id, fleet }) => grantRevoked({ grant_id: id, fleet, cause: 'access_ended' }));
}

export async function endLeaversGrants(tx: LogTransaction, by: Actor, unnamed?: readonly string[]): Promise<void> {
  await appendAll(tx, by, await findLeaversGrants(tx.db, unnamed));
}
