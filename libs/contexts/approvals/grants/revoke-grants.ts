/** Taking grants back: one by its id, or all that a person gave. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type RevokedGrants } from '#contract';
import { EventLog, IdempotencyStore, type Db, type LogTransaction } from '#platform';
import { CommandById, type Caller } from '#tenancy';
import { appendAll } from '../append-all.js';
import { accessFilter } from '../access.js';
import { grantRevoked } from './events.js';
import { ownedByHolderOf, ownedByPerson } from './owners.js';

export const selectAccessible = (db: Db, caller: Caller) =>
  db
    .selectFrom('grants')
    .select(['id as grant_id', 'fleet'])
    .where((eb) => eb.and(accessFilter(caller)));

export class RevokeGrant extends CommandById<void> {}

@CommandHandler(RevokeGrant)
export class RevokeGrantHandler implements ICommandHandler<RevokeGrant> {
  constructor(private readonly idempotency: IdempotencyStore) {}

  execute({ caller, id }: RevokeGrant): Promise<void> {
    const revoke = async (tx: LogTransaction) => {
      const grant = await selectAccessible(tx.db, caller).where('id', '=', id).executeTakeFirst();
      if (!grant) throw new Refusal('not-found', 'There is no such grant.');
      await tx.append(caller.actor, grantRevoked({ ...grant, cause: 'revoked' }));
    };
    return this.idempotency.transact(caller, revoke, () => {});
  }
}

export class RevokeGivenGrants extends Command<RevokedGrants> {
  constructor(
    readonly caller: Caller,
    readonly giver: 'key' | 'person',
    readonly id: string,
  ) {
    super();
  }
}

@CommandHandler(RevokeGivenGrants)
export class RevokeGivenGrantsHandler implements ICommandHandler<RevokeGivenGrants> {
  constructor(private readonly log: EventLog) {}

  execute({ caller, giver, id }: RevokeGivenGrants): Promise<RevokedGrants> {
    return this.log.transact(caller.tenantId, async (tx) => {
      const grants = await tx.db
        .selectFrom('standing_grants')
        .select(['id as grant_id', 'fleet'])
        .where(await (giver === 'key' ? ownedByHolderOf : ownedByPerson)(tx.db, caller, id))
        .execute();
      await appendAll(
        tx,
        caller.actor,
        grants.map((grant) => grantRevoked({ ...grant, cause: 'revoked' })),
      );
      return { revoked: grants.length };
    });
  }
}
