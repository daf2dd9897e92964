/** Starts a sign-in for somebody whom the provider has vouched for. */
import { v5 } from 'uuid';
import { bareIssuer, secondsOf, sharesGroup, type Provider } from '#contract';
import { readPositions, systemActor, type Db, type LogTransaction } from '#platform';
import { RefusedAttempt } from '../identity/refused-attempts.js';
import { findSettings } from '../identity/settings.js';
import { findFleets } from '../repository.js';
import { mintToken } from '../tokens.js';
import { endAccess, endUnfoundedKeys } from './ending.js';
import { personSignedIn, type SignedIn } from './events.js';
import { groupClaimsOf, type Profile } from './profile.js';
import { findPerson, isNamed, type PersonRow } from './repository.js';
import { fleetsOf, rolesIn, type Member } from './roles.js';

export interface Started {
  readonly token: string;
  readonly seconds: number;
  readonly fleet: string | null;
}

const usual = { ttl: 8 * 3600, access_ttl: 14 * 86_400 };
const mostAliases = 10;

/** Undefined unless they have a role in the fleet that they asked for. */
export async function standingOf(db: Db, provider: Provider | undefined, member: Member, asked?: string) {
  const fleet = asked ?? fleetsOf(provider, member)[0] ?? null;
  const roles = rolesIn(provider, member, fleet);
  return roles.length > 0 && (await findFleets(db, fleet)).length > 0 ? { fleet, roles } : undefined;
}

/** Rules and channels know people by name, so nobody gets a name that somebody else of the same issuer has. */
async function namesOf(
  { db }: LogTransaction,
  id: string,
  { issuer, name: wanted, aliases }: Profile,
  known?: PersonRow,
) {
  const namesake = await db
    .selectFrom('people')
    .select('id')
    .where(isNamed([wanted]))
    .where('id', '<>', id)
    .where('issuer', '=', issuer)
    .executeTakeFirst();
  const name = namesake ? `${wanted} (${id.slice(0, 8)})` : wanted;
  const others = new Set([wanted, ...aliases, ...(known ? [known.name, ...known.aliases] : [])]);
  return { name, aliases: [...others].filter((other) => other !== name).slice(0, mostAliases) };
}

/** Records the sign-in, and makes the key that stands for it. */
export async function startSignIn(tx: LogTransaction, id: string, signIn: SignedIn): Promise<Started> {
  const { name, person_id, fleet, roles, groups, expires_at, confirmed_by } = signIn;
  const [role = 'developer'] = roles;
  const actor = { type: 'person', id: name, key_id: id, via: confirmed_by ? 'api' : 'console' } as const;
  const [{ seq, at } = { seq: 0, at: expires_at }] = await tx.append(actor, personSignedIn(signIn, id));
  const lists = { roles: JSON.stringify(roles), groups: JSON.stringify(groups), labels: '{}' };
  await tx.db
    .insertInto('keys')
    .values({
      id,
      seq,
      name,
      role,
      fleet,
      person_id,
      ...lists,
      env_type: 'local',
      unattended: false,
      created_at: at,
      expires_at,
      temporary: true,
    })
    .execute();
  return {
    // A credential with an end of its own is a cookie.
    token: await mintToken(tx.db, tx.tenantId, id, confirmed_by ? null : new Date(expires_at)),
    seconds: Math.floor((Date.parse(expires_at) - Date.parse(at)) / 1000),
    fleet,
  };
}

interface Attempt {
  /** Chosen when the attempt began, so that no attempt is admitted twice. */
  readonly id: string;
  readonly fleet?: string;
  readonly address: string;
}

/** Somebody with no role is refused by the result, not by a throw, so that the end of their access is committed. */
export async function admit(
  tx: LogTransaction,
  profile: Profile,
  { id, fleet, address }: Attempt,
): Promise<Started | RefusedAttempt> {
  const { issuer, subject } = profile;
  const groups = [...profile.groups];
  const { sign_in: provider } = await findSettings(tx.db);
  if (!provider || bareIssuer(provider.issuer) !== issuer || (await readPositions(tx.db, { id })).length > 0)
    throw new RefusedAttempt('stale');

  const person_id = v5(JSON.stringify([issuer, subject]), tx.tenantId);
  const known = await findPerson(tx.db, person_id);
  // With no role in that fleet they get their usual sign-in, so that the news of their groups is not lost.
  const standing = (await standingOf(tx.db, provider, profile, fleet)) ?? (await standingOf(tx.db, provider, profile));
  if (!standing) {
    if (known) await endAccess(tx, systemActor, known, 'no_role');
    const none = `no group, by the claim ${groupClaimsOf(provider).join(', ')}. Check groups_claim and scopes`;
    return new RefusedAttempt('no_role', `${profile.name} (${subject}) is in ${groups.join(', ') || none}.`);
  }

  const now = (await tx.now()).getTime();
  const [ttl = 0, accessTtl = 0] = [provider.ttl ?? usual.ttl, provider.access_ttl ?? usual.access_ttl].map(secondsOf);
  const lostGroups = known?.groups.some((group) => !sharesGroup(groups, [group]));
  const started = await startSignIn(tx, id, {
    person_id,
    issuer,
    subject,
    groups,
    address,
    ...(await namesOf(tx, person_id, profile, known)),
    ...standing,
    expires_at: new Date(now + ttl * 1000).toISOString(),
    access_until: new Date(now + Math.max(ttl, accessTtl) * 1000).toISOString(),
    lost_groups: lostGroups || undefined,
  });
  if (lostGroups) await endUnfoundedKeys(tx, systemActor, provider, person_id);
  return started;
}
