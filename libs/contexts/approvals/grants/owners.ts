/** Whose grants a key stands for. A person is a name, so grants given in a chat or with an earlier key count too. */
import { sql } from 'kysely';
import type { Db } from '#platform';
import { approverRevokedAt, findKey, inFleet, requirePerson, type Caller } from '#tenancy';

function givenBy(name: string, personId?: string) {
  const isTheirs = sql`one->>'id' = ${personId ?? null} or lower(one->>'name') = lower(${name})`;
  return sql<boolean>`(lower(owner) = lower(${name}) or exists (select from jsonb_array_elements(approvers) as one where ${isTheirs}))`;
}

/** The condition on `grants` for what this key's holder gave, in the fleets that the key acts on. */
export async function ownedByHolderOf(db: Db, caller: Caller, keyId: string) {
  const key = await findKey(db, keyId, caller.fleet);
  if (key.role !== 'approver' && key.role !== 'admin') return sql<boolean>`false`;
  return sql<boolean>`${givenBy(key.name, key.person_id)} and ${inFleet(key.fleet)}`;
}

export async function ownedByPerson(db: Db, caller: Caller, id: string) {
  return givenBy((await requirePerson(db, caller, id)).name, id);
}

/** When a key of the owner's was first revoked after the grant was given, for a row of `grants`. */
export const ownerRevokedAt = approverRevokedAt({
  name: sql.ref('grants.owner'),
  fleet: sql.ref('grants.fleet'),
  since: sql.ref('grants.created_at'),
});
