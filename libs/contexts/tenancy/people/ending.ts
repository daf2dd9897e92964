/** Ends what a person holds: all of it, or what their groups no longer give them. */
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { sharesGroup, type Actor, type Provider } from '#contract';
import { EventLog, type LogTransaction } from '#platform';
import { keyRevoked } from '../events.js';
import { CommandById } from '../messages.js';
import type { KeyRow } from '../repository.js';
import { accessEnded } from './events.js';
import { requirePerson, selectKeysOfPeople, type PersonRow } from './repository.js';
import { agentFleetsOf, rolesIn } from './roles.js';

const revoke = (tx: LogTransaction, by: Actor, keys: readonly KeyRow[]) =>
  tx.append(by, ...keys.map(({ id, name, fleet }) => keyRevoked({ key_id: id, name, fleet })));

function isFounded({ role, roles, fleet, groups }: KeyRow, person: PersonRow, provider: Provider | undefined): boolean {
  if (role === 'agent') return agentFleetsOf(provider, person).some((each) => each === fleet);
  const held = rolesIn(provider, person, fleet);
  return (
    (roles ?? []).every((each) => held.includes(each)) && groups.every((group) => sharesGroup(person.groups, [group]))
  );
}

/** After a change of the settings, or with `personId` after a change of that person's groups. */
export async function endUnfoundedKeys(
  tx: LogTransaction,
  by: Actor,
  provider: Provider | undefined,
  personId?: string,
): Promise<void> {
  const keys = await selectKeysOfPeople(tx.db, await tx.now())
    .where((eb) => eb.and({ person_id: personId }))
    .execute();
  const people = await tx.db
    .selectFrom('people')
    .selectAll()
    .where((eb) => eb.and({ id: personId }))
    .execute();
  const byId = new Map<string | null, PersonRow>(people.map((person) => [person.id, person]));
  await revoke(
    tx,
    by,
    keys.filter((key) => {
      const person = byId.get(key.person_id);
      return !person || !isFounded(key, person, provider);
    }),
  );
}

/** Ending it twice changes nothing. */
export async function endAccess(
  tx: LogTransaction,
  by: Actor,
  person: PersonRow,
  cause: 'ended' | 'no_role',
): Promise<void> {
  const now = await tx.now();
  const keys = await selectKeysOfPeople(tx.db, now).where('person_id', '=', person.id).execute();
  if (keys.length === 0 && person.access_until <= now) return;
  await revoke(tx, by, keys);
  await tx.append(by, accessEnded({ person_id: person.id, name: person.name, cause }));
}

export class EndAccess extends CommandById<void> {}

@CommandHandler(EndAccess)
export class EndAccessHandler implements ICommandHandler<EndAccess> {
  constructor(private readonly log: EventLog) {}

  execute({ caller, id }: EndAccess): Promise<void> {
    return this.log.transact(caller.tenantId, async (tx) =>
      endAccess(tx, caller.actor, await requirePerson(tx.db, caller, id), 'ended'),
    );
  }
}
