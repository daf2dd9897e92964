/** Asking for a backtest, and reading how it stands. */
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, type Backtest, type FlippedDecision, type NewBacktest, type Page, type PageQuery } from '#contract';
import { Settings } from '#settings';
import {
  Database,
  findPendingJobs,
  IdempotencyStore,
  jobProgress,
  newId,
  type Db,
  type LogTransaction,
} from '#platform';
import { QueryById, type Caller } from '#tenancy';
import { Documents } from '../documents.js';
import { Drafts, refusalOf } from '../drafts.js';
import { backtestJob, backtestRequested, findBacktest } from './events.js';
import { pageOfFlipped } from './history.js';
import { reportOf } from './report.js';

const maxWaiting = 20;

export class RequestBacktest extends Command<Backtest> {
  constructor(
    readonly caller: Caller,
    readonly backtest: NewBacktest,
  ) {
    super();
  }
}

@CommandHandler(RequestBacktest)
export class RequestBacktestHandler implements ICommandHandler<RequestBacktest> {
  constructor(
    private readonly attempts: IdempotencyStore,
    private readonly drafts: Drafts,
    private readonly documents: Documents,
    private readonly settings: Settings,
  ) {}

  async execute({ caller, backtest }: RequestBacktest): Promise<Backtest> {
    const { days = 30, against = 'recorded' } = backtest;
    const fleet = backtest.fleet ?? caller.fleet;
    const checked = await this.drafts.check(caller, [{ ...backtest, fleet }]);
    if (!checked.ok) throw refusalOf(checked);
    const document = await this.documents.store(caller, fleet, backtest);

    const request = async (tx: LogTransaction) => {
      const waiting = await findPendingJobs(tx.db, backtestJob);
      if (waiting.length >= maxWaiting) {
        throw new Refusal('too-many-requests', `${maxWaiting} backtests are waiting already. Let one finish first.`, {
          retry_after: 5,
        });
      }
      const id = newId();
      const has_model = this.settings.model !== undefined;
      await tx.append(caller.actor, backtestRequested({ fleet, days, against, has_model, ...document }, id));
      return backtestOf(tx.db, caller, id);
    };
    return this.attempts.transact(caller, request, (first, db) => backtestOf(db, caller, first.id));
  }
}

export class GetBacktest extends QueryById<Backtest> {}

@QueryHandler(GetBacktest)
export class GetBacktestHandler implements IQueryHandler<GetBacktest> {
  constructor(private readonly database: Database) {}

  execute({ caller, id }: GetBacktest): Promise<Backtest> {
    return this.database.tenant(caller.tenantId, (db) => backtestOf(db, caller, id));
  }
}

export class ListFlipped extends Query<Page<FlippedDecision>> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
    readonly flip: number,
    readonly page: PageQuery,
  ) {
    super();
  }
}

@QueryHandler(ListFlipped)
export class ListFlippedHandler implements IQueryHandler<ListFlipped> {
  constructor(private readonly database: Database) {}

  execute({ caller, id, flip, page }: ListFlipped): Promise<Page<FlippedDecision>> {
    return this.database.tenant(caller.tenantId, async (db) => {
      const found = (await findAccessible(db, caller, id)).ended?.data.tally?.flips[flip];
      if (!found) throw new Refusal('not-found', `This backtest has no flip ${flip}.`);
      return pageOfFlipped(db, found.seqs, page);
    });
  }
}

async function findAccessible(db: Db, caller: Caller, id: string) {
  const { requested, ended } = await findBacktest(db, id);
  if (!requested || (caller.fleet !== null && caller.fleet !== requested.data.fleet)) {
    throw new Refusal('not-found', 'There is no such backtest.');
  }
  return { requested, ended };
}

async function backtestOf(db: Db, caller: Caller, id: string): Promise<Backtest> {
  // Read first: the job's row goes in the commit that ends it.
  const progress = (await jobProgress(db, backtestJob, id)) ?? 0;
  const { requested, ended } = await findAccessible(db, caller, id);
  const { fleet, days, against } = requested.data;
  const terms = { id, fleet, days, against, created_at: requested.at };
  if (!ended) return { ...terms, status: progress > 0 ? 'running' : 'queued', progress };
  const { tally, error } = ended.data;
  return {
    ...terms,
    progress: 1,
    ...(tally ? { status: 'done', report: await reportOf(db, tally, days) } : { status: 'failed', error }),
  };
}
