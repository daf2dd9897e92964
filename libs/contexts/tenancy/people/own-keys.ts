/** A developer's keys for their own agents. Each works for as long as its owner goes on signing in. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type IssuedKey, type NewOwnKey } from '#contract';
import { EventLog, IdempotencyStore, refuseRepeat, type LogTransaction } from '#platform';
import type { Principal } from '../caller.js';
import { findSettings } from '../identity/settings.js';
import { issueKey, revokeKey } from '../keys.js';
import { findKey, isIssued, keyIsRevoked } from '../repository.js';
import { findPerson, selectKeysOfPeople } from './repository.js';
import { agentFleetsOf } from './roles.js';

const mostKeys = 20;

async function issueOwnKey(tx: LogTransaction, principal: Principal, wanted: NewOwnKey): Promise<IssuedKey> {
  const person = await findPerson(tx.db, principal.key.person_id);
  if (!person) throw new Refusal('forbidden', "This needs a sign-in through the organisation's provider.");
  // Access may have been ended since the request was admitted, and nothing would end this key.
  const { ended } = await tx.db.selectNoFrom(keyIsRevoked(principal.key.id).as('ended')).executeTakeFirstOrThrow();
  if (ended) throw new Refusal('unauthenticated', 'This sign-in has been ended. Sign in again.');

  const fleets = agentFleetsOf((await findSettings(tx.db)).sign_in, person);
  const fleet = fleets.find((each) => each === (wanted.fleet ?? each));
  if (!fleet) {
    const where = wanted.fleet ? ` in the fleet "${wanted.fleet}"` : '';
    throw new Refusal(
      'forbidden',
      `None of your groups has the role developer${where}. Ask an admin for it, or for a key.`,
    );
  }
  const held = await selectKeysOfPeople(tx.db, await tx.now())
    .where('person_id', '=', person.id)
    .where(isIssued)
    .execute();
  if (held.length >= mostKeys)
    throw new Refusal(
      'conflict',
      `You have ${mostKeys} agents' keys already. Revoke one, with "gatehouse agents revoke".`,
    );
  return issueKey(
    tx,
    { ...principal, fleet },
    {
      name: `${person.name}/${wanted.machine}`,
      role: 'agent',
      owner: person.name,
      person_id: person.id,
      expires_at: person.access_until.toISOString(),
    },
  );
}

export class IssueOwnKey extends Command<IssuedKey> {
  constructor(
    readonly principal: Principal,
    readonly wanted: NewOwnKey,
  ) {
    super();
  }
}

@CommandHandler(IssueOwnKey)
export class IssueOwnKeyHandler implements ICommandHandler<IssueOwnKey> {
  constructor(private readonly idempotency: IdempotencyStore) {}

  execute({ principal, wanted }: IssueOwnKey): Promise<IssuedKey> {
    const repeat = refuseRepeat('key', 'Revoke it, and get another.');
    return this.idempotency.transact(principal, (tx) => issueOwnKey(tx, principal, wanted), repeat);
  }
}

export class RevokeOwnKey extends Command<void> {
  constructor(
    readonly principal: Principal,
    readonly id: string,
  ) {
    super();
  }
}

@CommandHandler(RevokeOwnKey)
export class RevokeOwnKeyHandler implements ICommandHandler<RevokeOwnKey> {
  constructor(private readonly log: EventLog) {}

  execute({ principal, id }: RevokeOwnKey): Promise<void> {
    return this.log.transact(principal.tenantId, async (tx) => {
      const { person_id, fleet } = await findKey(tx.db, id);
      if (!person_id || person_id !== principal.key.person_id) throw new Refusal('not-found', 'There is no such key.');
      await revokeKey(tx, { ...principal, fleet }, id);
    });
  }
}
