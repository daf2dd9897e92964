/** Who is behind a key. The log has it: a key's id is that of the event that made it, whose actor is its issuer. */
import type { Actor } from '#contract';
import { readEvents, type Db } from '#platform';
import { keyIssued } from '../events.js';
import { personSignedIn } from './events.js';
import { partyOf, type Holder, type Party } from './holders.js';
import { findOtherNames, findPerson } from './repository.js';

/** A name that an admin typed also stands for the other names of whoever has signed in under it. */
async function holderOf(db: Db, name: string, personId?: string): Promise<Holder> {
  const person = await findPerson(db, personId);
  if (person) return { id: person.id, name: person.name, aliases: person.aliases };
  const aliases = await findOtherNames(db, name);
  return aliases.length > 0 ? { name, aliases } : { name };
}

const originOf = async (db: Db, keyId: string | null) => (keyId ? (await readEvents(db, { id: keyId }))[0] : undefined);

/** `start` comes first in the line, before the key's own holder. */
async function partyBehind(db: Db, { id, key_id }: Pick<Actor, 'id' | 'key_id'>, ...start: Holder[]): Promise<Party> {
  const line = [...start];
  let origin = await originOf(db, key_id);
  if (!origin) return partyOf([...line, { name: id }], false);
  while (origin && keyIssued.is(origin)) {
    line.push(await holderOf(db, origin.data.name));
    origin = await originOf(db, origin.actor.key_id);
  }
  if (!origin || !personSignedIn.is(origin)) return partyOf(line, true);
  return partyOf([...line, await holderOf(db, origin.data.name, origin.data.person_id)], false);
}

export const findAnswerer = (db: Db, actor: Actor): Promise<Party> => partyBehind(db, actor);

/** Somebody whom a fleet's admin named in a channel is that admin's word, as a key that they issued would be. */
export async function findNamedAnswerer(
  db: Db,
  name: string,
  namedBy: Actor,
): Promise<{ party: Party; byOrganisation: boolean }> {
  const origin = await originOf(db, namedBy.key_id);
  const byOrganisation = !origin || !(keyIssued.is(origin) || personSignedIn.is(origin)) || origin.data.fleet === null;
  const holder = await holderOf(db, name);
  return {
    byOrganisation,
    party: byOrganisation ? partyOf([holder], false) : await partyBehind(db, namedBy, holder),
  };
}

/** The agent's key, its owner, and whoever the agent says that it acts for. */
export async function findRequester(db: Db, asker: Actor, requestedBy: string | undefined): Promise<Party> {
  const party = await partyBehind(db, asker);
  const key = await db
    .selectFrom('keys')
    .select(['owner', 'person_id'])
    .where('id', '=', asker.key_id)
    .executeTakeFirst();
  const owner = key?.owner ? [await holderOf(db, key.owner, key.person_id ?? undefined)] : [];
  return { ...party, holders: [...party.holders, ...owner, ...(requestedBy ? [await holderOf(db, requestedBy)] : [])] };
}
