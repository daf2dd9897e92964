/** How long a tenant keeps its decisions. */
import { Command, CommandHandler, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, RetentionSetting, type Retention, type RetentionChange, type RetentionQuery } from '#contract';
import { Database, defineEvent, EventLog, on, type Db, type Projection } from '#platform';
import { FilteredQuery, requireFleetAccess, type Caller } from '#tenancy';
import { withdrawnWith } from '../exports/repository.js';
import { countDue, firstKept, firstSeqFrom, isDueBefore, retentionDays } from './due.js';
import { RetentionForecast } from './forecast.js';

const retentionChanged = defineEvent('retention.changed', RetentionSetting);

export const retentionProjection: Projection = {
  tables: ['retention'],
  handlers: [
    on(retentionChanged, ({ db }, { data }) =>
      db
        .insertInto('retention')
        .values(data)
        .onConflict((conflict) => conflict.column('tenant_id').doUpdateSet(data))
        .execute(),
    ),
  ],
};

type Seen = NonNullable<RetentionChange['seen']>;

const outdated = (what: string) => new Refusal('conflict', `${what} Nothing was changed; look again, then confirm.`);

function requireSameSetting(current: number | null, seen: Seen): void {
  if (current === seen.days) return;
  const kept = current === null ? 'for ever' : `for ${current} day(s)`;
  throw outdated(`Somebody has changed the retention meanwhile: decisions are now kept ${kept}.`);
}

/** Decisions are counted up to the cut-off that was seen, since under steady traffic more are past it every second. */
async function requireNoMoreLoss(db: Db, days: number, seen: Seen): Promise<void> {
  const kept = await firstKept(db, days);
  const keptThen = seen.cutoff === null ? kept : await firstSeqFrom(db, new Date(seen.cutoff));
  const due = await countDue(db, Math.min(kept, keptThen));
  if (due > seen.due) throw outdated(`This would now erase ${due} decision(s), not ${seen.due}.`);
  const shown = new Set(seen.withdraws.map(({ id }) => id));
  const unseen = (await withdrawnWith(db, isDueBefore(kept), null)).find(({ id }) => !shown.has(id));
  if (unseen) throw outdated(`This would now also withdraw the export ${unseen.filename}.`);
}

export class GetRetention extends FilteredQuery<RetentionQuery, Retention> {}

@QueryHandler(GetRetention)
export class GetRetentionHandler implements IQueryHandler<GetRetention> {
  constructor(
    private readonly database: Database,
    private readonly forecast: RetentionForecast,
  ) {}

  execute({ caller, query }: GetRetention): Promise<Retention> {
    requireFleetAccess(caller, null);
    return this.database.tenant(caller.tenantId, (db) => this.forecast.read(db, query.days), 'long');
  }
}

export class SetRetention extends Command<Retention> {
  constructor(
    readonly caller: Caller,
    readonly change: RetentionChange,
  ) {
    super();
  }
}

@CommandHandler(SetRetention)
export class SetRetentionHandler implements ICommandHandler<SetRetention> {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly forecast: RetentionForecast,
  ) {}

  /** Setting what is already set changes nothing, so a repeat succeeds whatever it had seen. */
  async execute({ caller, change: { days, seen } }: SetRetention): Promise<Retention> {
    requireFleetAccess(caller, null);
    const read = <T>(work: (db: Db) => Promise<T>) => this.database.tenant(caller.tenantId, work, 'long');
    // Counting can take seconds, so it is not done under the log's lock.
    if (seen && days !== null && (await read(retentionDays)) !== days)
      await read((db) => requireNoMoreLoss(db, days, seen));
    await this.log.transact(caller.tenantId, async (tx) => {
      const current = await retentionDays(tx.db);
      if (current === days) return;
      if (seen) requireSameSetting(current, seen);
      await tx.append(caller.actor, retentionChanged({ days }));
    });
    return read((db) => this.forecast.read(db));
  }
}
