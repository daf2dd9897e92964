/** By what right people may answer approvals: an issued key, or a role that their groups give. */
import { sql } from 'kysely';
import { readHead, type Db } from '#platform';
import { findSettings } from '../identity/settings.js';
import { isIssued } from '../repository.js';
import { isSameHolder, type Holder } from './holders.js';
import { isNamed } from './repository.js';
import { rolesHeld } from './roles.js';

interface RightToApprove {
  readonly holder: Holder;
  /** Null for every fleet. */
  readonly fleet: string | null;
  readonly groups: readonly string[];
  /** Undefined while it stands. */
  readonly endedAt?: Date;
}

const approving = ['approver', 'admin'] as const;

/** Gives, for one of `holders` and a fleet, the rights that they have or had there. */
export async function findRightsToApprove(db: Db, holders: readonly Holder[]) {
  const [names, ids] = [holders.map(({ name }) => name), holders.flatMap(({ id }) => id ?? [])];
  const [{ sign_in }, { now }] = [await findSettings(db), await readHead(db)];
  const keys = await db
    .selectFrom('keys')
    .selectAll()
    .where(isIssued)
    .where('role', 'in', approving)
    .where(isNamed(names))
    .execute();
  const people = await db
    .selectFrom('people')
    .selectAll()
    .where(sql<boolean>`(id = any(${ids}::uuid[]) or ${isNamed(names)})`)
    .execute();
  const ifPast = (end: Date | null) => (end && end <= now ? end : undefined);
  const rights: RightToApprove[] = [
    ...keys.map(({ name, fleet, groups, revoked_at, expires_at }) => ({
      holder: { name },
      fleet,
      groups,
      endedAt: revoked_at ?? ifPast(expires_at),
    })),
    ...people.flatMap((person): RightToApprove[] => {
      const { id, name, groups, access_until } = person;
      const endedAt = ifPast(access_until);
      // Whatever roles they had, since the last thing that the provider said may be that they have none.
      if (endedAt) return [{ holder: { id, name }, fleet: null, groups: [], endedAt }];
      const held = rolesHeld(sign_in, person).filter(({ role }) => approving.some((each) => each === role));
      return held.map(({ fleet }) => ({ holder: { id, name }, fleet, groups }));
    }),
  ];
  return (holder: Holder, fleet: string): RightToApprove[] =>
    rights.filter((right) => (right.fleet ?? fleet) === fleet && isSameHolder(right.holder, holder));
}
