/** Asking for a run, and reading how it stands. */
import { Command, CommandHandler, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, type SuggestionRun } from '#contract';
import { Database, findPendingJobs, IdempotencyStore, newId, type Db, type LogTransaction } from '#platform';
import { QueryById, type Caller } from '#tenancy';
import { miningRequested } from './events.js';
import { miningJobs } from './projection.js';
import { selectRuns } from './repository.js';

/** Without an id, the newest. */
export async function findRun(db: Db, id?: string): Promise<SuggestionRun | undefined> {
  // Read first: the job's row goes in the commit that ends the run.
  const [job] = await findPendingJobs(db, ...Object.values(miningJobs));
  const run = await (id === undefined ? selectRuns(db) : selectRuns(db).where('id', '=', id)).executeTakeFirst();
  if (!run) return undefined;
  const progress = run.status === 'pending' ? (job?.progress ?? 0) : 1;
  return {
    id: run.id,
    status: run.status === 'pending' && progress > 0 ? 'running' : run.status,
    progress,
    created_at: run.created_at.toISOString(),
    finished_at: run.finished_at?.toISOString() ?? null,
  };
}

async function requireRun(db: Db, id: string): Promise<SuggestionRun> {
  const run = await findRun(db, id);
  if (!run) throw new Refusal('not-found', 'There is no such run.');
  return run;
}

export class MineSuggestions extends Command<SuggestionRun> {
  constructor(readonly caller: Caller) {
    super();
  }
}

@CommandHandler(MineSuggestions)
export class MineSuggestionsHandler implements ICommandHandler<MineSuggestions> {
  constructor(private readonly idempotency: IdempotencyStore) {}

  /** However many runs are waiting, one reading of the history ends them all. */
  execute({ caller }: MineSuggestions): Promise<SuggestionRun> {
    const request = async (tx: LogTransaction) => {
      const id = newId();
      await tx.append(caller.actor, miningRequested({ fleet: caller.fleet }, id));
      return requireRun(tx.db, id);
    };
    return this.idempotency.transact(caller, request, (first, db) => requireRun(db, first.id));
  }
}

export class GetSuggestionRun extends QueryById<SuggestionRun> {}

@QueryHandler(GetSuggestionRun)
export class GetSuggestionRunHandler implements IQueryHandler<GetSuggestionRun> {
  constructor(private readonly database: Database) {}

  execute({ caller, id }: GetSuggestionRun): Promise<SuggestionRun> {
    return this.database.tenant(caller.tenantId, (db) => requireRun(db, id));
  }
}
