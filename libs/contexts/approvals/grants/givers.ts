/** Whose grants a key stands for. A person is a name, so grants given in a chat or with an earlier key count too. */
import { sql } from 'kysely';
import { Refusal } from '#contract';
import type { Db } from '#platform';
import { inFleet, type Caller } from '#tenancy';

/** The condition on `grants` for what this key's holder gave, in the fleets that the key reaches. */
export async function givenByHolderOf(db: Db, caller: Caller, keyId: string) {
  const key = await db
    .selectFrom('keys')
    .selectAll()
    .where('id', '=', keyId)
    .where(inFleet(caller.fleet))
    .executeTakeFirst();
  if (!key) throw new Refusal('not-found', 'There is no such key.');
  if (key.role !== 'approver' && key.role !== 'admin') return sql<boolean>`false`;
  return sql<boolean>`lower(owner) = lower(${key.name}) and ${inFleet(key.fleet)}`;
}

/** When a key of the giver's was first revoked after the grant was given, for a row of `grants`. */
export const ownerRevokedAt = sql<Date | null>`(
  select min(revoked_at) from keys
  where revoked_at >= grants.created_at and role <> 'agent' and role <> 'auditor'
    and lower(name) = lower(grants.owner) and coalesce(keys.fleet, grants.fleet) = grants.fleet)`;
