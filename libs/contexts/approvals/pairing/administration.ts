/** Listing, reading and revoking pairings. */
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, toPage, type Page, type PageQuery, type Pairing } from '#contract';
import { Database, IdempotencyStore, type Db, type LogTransaction } from '#platform';
import { FilteredQuery, inFleet, type Caller } from '#tenancy';
import { pairingRevoked, type Person } from './events.js';
import { personOf, toPairing } from './pairings.js';

const selectAccessible = (db: Db, { fleet }: Caller) => db.selectFrom('pairings').selectAll().where(inFleet(fleet));

type Which = { id: string } | Person;

/** Oldest first. A person may be paired with several fleets. */
async function findPairings(db: Db, caller: Caller, which: Which): Promise<[Pairing, ...Pairing[]]> {
  const rows = await selectAccessible(db, caller)
    .where((eb) => eb.and('id' in which ? which : personOf(which)))
    .orderBy('seq')
    .execute();
  const [first, ...others] = rows.map(toPairing);
  if (!first) throw new Refusal('not-found', 'There is no such pairing.');
  return [first, ...others];
}

export class ListPairings extends FilteredQuery<PageQuery, Page<Pairing>> {}

@QueryHandler(ListPairings)
export class ListPairingsHandler implements IQueryHandler<ListPairings> {
  constructor(private readonly database: Database) {}

  async execute({ caller, query: { after = 0, limit } }: ListPairings): Promise<Page<Pairing>> {
    const rows = await this.database.tenant(caller.tenantId, (db) =>
      selectAccessible(db, caller)
        .where('seq', '>', after)
        .orderBy('seq')
        .limit(limit + 1)
        .execute(),
    );
    return toPage(rows, limit, toPairing);
  }
}

export class GetPairing extends Query<Pairing> {
  constructor(
    readonly caller: Caller,
    readonly which: Which,
  ) {
    super();
  }
}

@QueryHandler(GetPairing)
export class GetPairingHandler implements IQueryHandler<GetPairing> {
  constructor(private readonly database: Database) {}

  async execute({ caller, which }: GetPairing): Promise<Pairing> {
    return (await this.database.tenant(caller.tenantId, (db) => findPairings(db, caller, which)))[0];
  }
}

export class RevokePairing extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly which: Which,
  ) {
    super();
  }
}

@CommandHandler(RevokePairing)
export class RevokePairingHandler implements ICommandHandler<RevokePairing> {
  constructor(private readonly idempotency: IdempotencyStore) {}

  execute({ caller, which }: RevokePairing): Promise<void> {
    const revoke = async (tx: LogTransaction) => {
      const rows = await findPairings(tx.db, caller, which);
      await tx.append(
        caller.actor,
        ...rows.map(({ id, platform, user_id, fleet }) => pairingRevoked({ pairing_id: id, platform, user_id, fleet })),
      );
    };
    return this.idempotency.transact(caller, revoke, () => {});
  }
}
