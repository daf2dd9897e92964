/** Whose grants a key stands for. A person is a name, so grants given in a chat or with an earlier key count too. */
import { sql } from 'kysely';
import type { Db } from '#platform';
import { approverRevokedAt, findKey, inFleet, type Caller } from '#tenancy';

/** The condition on `grants` for what this key's holder gave, in the fleets that the key acts on. */
export async function ownedByHolderOf(db: Db, caller: Caller, keyId: string) {
  const key = await findKey(db, keyId, caller.fleet);
  if (key.role !== 'approver' && key.role !== 'admin') return sql<boolean>`false`;
  const isApprover = sql`exists (select from jsonb_array_elements(approvers) as one where lower(one->>'name') = lower(${key.name}))`;
  return sql<boolean>`(lower(owner) = lower(${key.name}) or ${isApprover}) and ${inFleet(key.fleet)}`;
}

/** When a key of the owner's was first revoked after the grant was given, for a row of `grants`. */
export const ownerRevokedAt = approverRevokedAt({
  name: sql.ref('grants.owner'),
  fleet: sql.ref('grants.fleet'),
  since: sql.ref('grants.created_at'),
});
