/** Once duties are separated, a grant ends with the access of anybody who gave it. */
import type { Actor } from '#contract';
import type { Db, LogTransaction } from '#platform';
import { dutiesAreSeparated, findRightsToApprove, type Holder } from '#tenancy';
import { appendAll } from '../append-all.js';
import { grantRevoked } from './events.js';

/** Whether a chat channel once named this person for the fleet, and none does now. */
type WasUnnamed = (approver: Holder, fleet: string) => boolean;

export async function findLeaversGrants(db: Db, wasUnnamed?: WasUnnamed) {
  if (!(await dutiesAreSeparated(db))) return [];
  const rows = await db
    .selectFrom('standing_grants')
    .select(['id', 'fleet', 'owner', 'approvers', 'created_at'])
    .execute();
  const grants = rows.map(({ id, fleet, owner, created_at, approvers }) => ({
    id,
    fleet,
    approvers: approvers ?? [{ name: owner, at: created_at.toISOString() }],
  }));
  const holders = new Map(grants.flatMap(({ approvers }) => approvers).map((one) => [`${one.id} ${one.name}`, one]));
  const rightsOf = await findRightsToApprove(db, [...holders.values()]);

  function hasLeft(approver: Holder & { at: string }, fleet: string): boolean {
    const rights = rightsOf(approver, fleet);
    if (rights.some(({ endedAt }) => !endedAt)) return false;
    // Somebody who answers only in a chat has no such right, and has not left for that.
    const lostOne = rights.some(({ endedAt }) => endedAt && endedAt >= new Date(approver.at));
    return approver.id !== undefined || lostOne || wasUnnamed?.(approver, fleet) === true;
  }

  return grants
    .filter(({ approvers, fleet }) => approvers.some((approver) => hasLeft(approver, fleet)))
    .map(({ id, fleet }) => grantRevoked({ grant_id: id, fleet, cause: 'access_ended' }));
}

export async function endLeaversGrants(tx: LogTransaction, by: Actor, wasUnnamed?: WasUnnamed): Promise<void> {
  await appendAll(tx, by, await findLeaversGrants(tx.db, wasUnnamed));
}
