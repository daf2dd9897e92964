/** Seeing and lifting the lockouts that wrong codes cause. */
import { Command, CommandHandler, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import type { Page, PairingLockout } from '#contract';
import { Database, IdempotencyStore, readEvents, readHead, type Db, type LogTransaction } from '#platform';
import { CallerQuery, requireFleetAccess, type Caller } from '#tenancy';
import { lockoutLifted, pairingFailed } from './events.js';
import { lockout, lockoutsOf, pairing } from './pairing.js';

async function findLockouts(db: Db): Promise<PairingLockout[]> {
  const { now } = await readHead(db);
  // A lockout that still holds began within one period, from the failures of the period before.
  const where = sql`at > ${new Date(now.getTime() - 2 * lockout)}`;
  const events = await readEvents(db, { types: [pairingFailed, lockoutLifted], where });
  const state = events.reduce((before, event) => pairing.evolve(before, event), pairing.initialState());
  return lockoutsOf(state, now);
}

export class ListLockouts extends CallerQuery<Page<PairingLockout>> {}

@QueryHandler(ListLockouts)
export class ListLockoutsHandler implements IQueryHandler<ListLockouts> {
  constructor(private readonly database: Database) {}

  async execute({ caller }: ListLockouts): Promise<Page<PairingLockout>> {
    return { items: await this.database.tenant(caller.tenantId, findLockouts), next: null };
  }
}

export class LiftLockout extends Command<void> {
  constructor(
    readonly caller: Caller,
    /** Without one, every lockout is lifted. */
    readonly platform?: string,
  ) {
    super();
  }
}

@CommandHandler(LiftLockout)
export class LiftLockoutHandler implements ICommandHandler<LiftLockout> {
  constructor(private readonly idempotency: IdempotencyStore) {}

  async execute({ caller, platform: named }: LiftLockout): Promise<void> {
    // A lockout holds for all of the tenant's fleets.
    requireFleetAccess(caller, null);
    const platform = named?.toLowerCase() ?? null;
    const lift = async (tx: LogTransaction) => {
      const holds = (await findLockouts(tx.db)).some((each) => platform === null || each.platform === platform);
      if (holds) await tx.append(caller.actor, lockoutLifted({ platform }));
    };
    await this.idempotency.transact(caller, lift, () => {});
  }
}
