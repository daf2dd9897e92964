/** What an auditor asks of the chain: its state, its checkpoints, its key, and a check. */
import { Command, CommandHandler, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { toPage, type ChainState, type Checkpoint, type Page, type PageQuery, type SigningKey } from '#contract';
import { Database, IdempotencyStore, jobProgress, type LogTransaction } from '#platform';
import { CallerQuery, FilteredQuery, requireFleetAccess, type Caller } from '#tenancy';
import { checkJob, checkRequested, wholeLog } from './events.js';
import { readChainState, selectCheckpoints, toCheckpoint } from './repository.js';
import { Signer } from './signer.js';

export class GetChainState extends CallerQuery<ChainState> {}

@QueryHandler(GetChainState)
export class GetChainStateHandler implements IQueryHandler<GetChainState> {
  constructor(private readonly database: Database) {}

  execute({ caller }: GetChainState): Promise<ChainState> {
    requireFleetAccess(caller, null);
    return this.database.tenant(caller.tenantId, readChainState);
  }
}

export class CheckChain extends Command<ChainState> {
  constructor(readonly caller: Caller) {
    super();
  }
}

@CommandHandler(CheckChain)
export class CheckChainHandler implements ICommandHandler<CheckChain> {
  constructor(private readonly idempotency: IdempotencyStore) {}

  execute({ caller }: CheckChain): Promise<ChainState> {
    requireFleetAccess(caller, null);
    const start = async (tx: LogTransaction) => {
      if ((await jobProgress(tx.db, checkJob, wholeLog)) === undefined)
        await tx.append(caller.actor, checkRequested({}));
      return readChainState(tx.db);
    };
    return this.idempotency.transact(caller, start, (_first, db) => readChainState(db));
  }
}

export class ListCheckpoints extends FilteredQuery<PageQuery, Page<Checkpoint>> {}

@QueryHandler(ListCheckpoints)
export class ListCheckpointsHandler implements IQueryHandler<ListCheckpoints> {
  constructor(private readonly database: Database) {}

  async execute({
    caller,
    query: { after = Number.MAX_SAFE_INTEGER, limit },
  }: ListCheckpoints): Promise<Page<Checkpoint>> {
    requireFleetAccess(caller, null);
    const rows = await this.database.tenant(caller.tenantId, (db) =>
      selectCheckpoints(db)
        .where('seq', '<', after)
        .limit(limit + 1)
        .execute(),
    );
    return toPage(rows, limit, toCheckpoint);
  }
}

export class GetSigningKey extends CallerQuery<SigningKey> {}

@QueryHandler(GetSigningKey)
export class GetSigningKeyHandler implements IQueryHandler<GetSigningKey> {
  constructor(private readonly signer: Signer) {}

  async execute({ caller }: GetSigningKey): Promise<SigningKey> {
    return this.signer.publicKey(caller.tenantId);
  }
}
