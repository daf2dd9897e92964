/** Creating, labelling, freezing and listing fleets. */
import { isDeepStrictEqual } from 'node:util';
import { Command, CommandHandler, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, type Fleet, type FleetsQuery, type Labels, type Page, type StandingFreeze } from '#contract';
import { maskText } from '#engine';
import { Database, IdempotencyStore, type Db, type LogTransaction } from '#platform';
import type { Caller } from './caller.js';
import { fleetLabelled } from './events.js';
import { fleetEvents, fleets, type FleetCommand } from './fleet-aggregate.js';
import { withoutSecrets } from './labels.js';
import { refuseOverLimit } from './limits.js';
import { CallerQuery, FilteredQuery } from './messages.js';
import { findFleet, findFleets, findFreezes } from './repository.js';

async function readFleet(db: Db, name: string): Promise<Fleet> {
  const [freeze] = await findFreezes(db, name);
  return { ...(await findFleet(db, name)), freeze };
}

export class ChangeFleet extends Command<Fleet> {
  constructor(
    readonly caller: Caller,
    readonly type: Exclude<FleetCommand['type'], 'close'>,
    readonly fleet: string,
    readonly reason?: string,
  ) {
    super();
  }
}

@CommandHandler(ChangeFleet)
export class ChangeFleetHandler implements ICommandHandler<ChangeFleet> {
  constructor(private readonly idempotency: IdempotencyStore) {}

  async execute({ caller, type, fleet, reason }: ChangeFleet): Promise<Fleet> {
    if (maskText(fleet) !== fleet)
      throw new Refusal('invalid', 'That name looks like a credential, and a name is stored for ever.');
    const change = async (tx: LogTransaction) => {
      await tx.decide(
        fleetEvents,
        fleets,
        { type, fleet, reason: reason && maskText(reason), by: caller },
        caller.actor,
      );
      if (type === 'create-fleet') await refuseOverLimit(tx, 'fleets');
      return readFleet(tx.db, fleet);
    };
    return this.idempotency.transact(caller, change, (_first, db) => readFleet(db, fleet));
  }
}

export class LabelFleet extends Command<Fleet> {
  constructor(
    readonly caller: Caller,
    readonly fleet: string,
    readonly labels: Labels,
  ) {
    super();
  }
}

@CommandHandler(LabelFleet)
export class LabelFleetHandler implements ICommandHandler<LabelFleet> {
  constructor(private readonly idempotency: IdempotencyStore) {}

  async execute({ caller, fleet, labels: wanted }: LabelFleet): Promise<Fleet> {
    if (caller.fleet !== null)
      throw new Refusal('forbidden', "Only one of the organisation's admins can change a fleet's labels.");
    const labels = withoutSecrets(wanted);
    const change = async (tx: LogTransaction) => {
      const before = await findFleet(tx.db, fleet);
      if (!isDeepStrictEqual(before.labels, labels)) await tx.append(caller.actor, fleetLabelled({ fleet, labels }));
      return readFleet(tx.db, fleet);
    };
    return this.idempotency.transact(caller, change, (_first, db) => readFleet(db, fleet));
  }
}

export class ListFleets extends FilteredQuery<FleetsQuery, Page<Fleet>> {}

@QueryHandler(ListFleets)
export class ListFleetsHandler implements IQueryHandler<ListFleets> {
  constructor(private readonly database: Database) {}

  execute({ caller, query }: ListFleets): Promise<Page<Fleet>> {
    return this.database.tenant(caller.tenantId, async (db) => {
      const freezes = new Map((await findFreezes(db, caller.fleet)).map((freeze) => [freeze.fleet, freeze]));
      const items = (await findFleets(db, caller.fleet, { closedToo: query.include === 'closed' })).map((fleet) => ({
        ...fleet,
        freeze: freezes.get(fleet.name),
      }));
      return { items, next: null };
    });
  }
}

export class ListFreezes extends CallerQuery<Page<StandingFreeze>> {}

@QueryHandler(ListFreezes)
export class ListFreezesHandler implements IQueryHandler<ListFreezes> {
  constructor(private readonly database: Database) {}

  async execute({ caller }: ListFreezes): Promise<Page<StandingFreeze>> {
    return { items: await this.database.tenant(caller.tenantId, (db) => findFreezes(db, caller.fleet)), next: null };
  }
}
