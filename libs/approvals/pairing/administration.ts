/** Listing and revoking pairings. */
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, toPage, type Page, type PageQuery, type Pairing } from '#contract';
import { Database, EventLog, type Db } from '#store';
import type { Caller } from '#tenancy';
import { pairingRevoked, type Person } from './events.js';
import { personOf, toPairing } from './pairings.js';

const withinReach = (db: Db, { fleet }: Caller) =>
  db
    .selectFrom('pairings')
    .selectAll()
    .$if(fleet !== null, (query) => query.where('fleet', '=', fleet));

export class ListPairings extends Query<Page<Pairing>> {
  constructor(
    readonly caller: Caller,
    readonly page: PageQuery,
  ) {
    super();
  }
}

@QueryHandler(ListPairings)
export class ListPairingsHandler implements IQueryHandler<ListPairings> {
  constructor(private readonly database: Database) {}

  async execute({ caller, page: { after = 0, limit } }: ListPairings): Promise<Page<Pairing>> {
    const rows = await this.database.tenant(caller.tenantId, (db) =>
      withinReach(db, caller)
        .where('seq', '>', after)
        .orderBy('seq')
        .limit(limit + 1)
        .execute(),
    );
    return toPage(rows, limit, toPairing);
  }
}

export class RevokePairing extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly which: { id: string } | Person,
  ) {
    super();
  }
}

@CommandHandler(RevokePairing)
export class RevokePairingHandler implements ICommandHandler<RevokePairing> {
  constructor(private readonly log: EventLog) {}

  execute({ caller, which }: RevokePairing): Promise<void> {
    return this.log.transact(caller.tenantId, async (tx) => {
      const rows = await withinReach(tx.db, caller)
        .where((eb) => eb.and('id' in which ? which : personOf(which)))
        .execute();
      if (rows.length === 0) throw new Refusal('not-found', 'There is no such pairing.');
      await tx.append(
        caller.actor,
        ...rows.map(({ id, platform, user_id, fleet }) => pairingRevoked({ pairing_id: id, platform, user_id, fleet })),
      );
    });
  }
}
