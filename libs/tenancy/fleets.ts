/** Creating, freezing and listing fleets. */
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, type Fleet, type Page } from '#contract';
import { maskText } from '#engine';
import { Database, IdempotencyStore, type LogTransaction } from '#store';
import type { Caller } from './caller.js';
import { fleetEvents, fleets, type FleetCommand } from './fleet.js';
import { findFleet, findFleets } from './repository.js';

export class ChangeFleet extends Command<Fleet> {
  constructor(
    readonly caller: Caller,
    readonly type: FleetCommand['type'],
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
      return findFleet(tx.db, fleet);
    };
    return this.idempotency.transact(caller, change, (_first, db) => findFleet(db, fleet));
  }
}

export class ListFleets extends Query<Page<Fleet>> {
  constructor(readonly caller: Caller) {
    super();
  }
}

@QueryHandler(ListFleets)
export class ListFleetsHandler implements IQueryHandler<ListFleets> {
  constructor(private readonly database: Database) {}

  async execute({ caller }: ListFleets): Promise<Page<Fleet>> {
    return { items: await this.database.tenant(caller.tenantId, (db) => findFleets(db, caller.fleet)), next: null };
  }
}
