/** How long a tenant keeps its decisions, and which of them are past that. */
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import type { Retention, RetentionQuery, RetentionSetting } from '#contract';
import { Database, defineEvent, EventLog, firstSeqAt, on, readHead, type Db, type Projection } from '#store';
import { requireReach, type Caller } from '#tenancy';
import { opensApproval } from '../decisions/repository.js';

const retentionChanged = defineEvent<RetentionSetting>('retention.changed', { version: 1 });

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

export async function retentionDays(db: Db): Promise<number | null> {
  return (await db.selectFrom('retention').select('days').executeTakeFirst())?.days ?? null;
}

/** The `seq` of the oldest event that a setting keeps. */
export async function firstKept(db: Db, days: number | null): Promise<number> {
  return days === null ? 1 : firstSeqAt(db, new Date((await readHead(db)).now.getTime() - days * 86_400_000));
}

/** A decision is spared while it waits for an answer, and while it is the record of why a grant stands. */
const isSpared = sql<boolean>`verdict = 'ask' and exists (
  select from approvals where ${opensApproval} and (status = 'pending' or id in (select approval_id from standing_grants)))`;

export const dueBefore = (db: Db, seq: number) =>
  db
    .selectFrom('decisions')
    .where('seq', '<', seq)
    .where((eb) => eb.not(eb.parens(isSpared)));

async function readRetention(db: Db, supposed?: number): Promise<Retention> {
  const days = await retentionDays(db);
  const { due } = await dueBefore(db, await firstKept(db, supposed ?? days))
    .select(sql<number>`count(*)`.as('due'))
    .executeTakeFirstOrThrow();
  const oldest = await db.selectFrom('decisions').select('at').orderBy('seq').limit(1).executeTakeFirst();
  return { days, due, oldest_decision_at: oldest?.at.toISOString() ?? null };
}

export class GetRetention extends Query<Retention> {
  constructor(
    readonly caller: Caller,
    readonly query: RetentionQuery,
  ) {
    super();
  }
}

@QueryHandler(GetRetention)
export class GetRetentionHandler implements IQueryHandler<GetRetention> {
  constructor(private readonly database: Database) {}

  execute({ caller, query }: GetRetention): Promise<Retention> {
    requireReach(caller, null);
    return this.database.tenant(caller.tenantId, (db) => readRetention(db, query.days), 'long');
  }
}

export class SetRetention extends Command<Retention> {
  constructor(
    readonly caller: Caller,
    readonly setting: RetentionSetting,
  ) {
    super();
  }
}

@CommandHandler(SetRetention)
export class SetRetentionHandler implements ICommandHandler<SetRetention> {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
  ) {}

  async execute({ caller, setting }: SetRetention): Promise<Retention> {
    requireReach(caller, null);
    await this.log.transact(caller.tenantId, async (tx) => {
      if ((await retentionDays(tx.db)) !== setting.days) await tx.append(caller.actor, retentionChanged(setting));
    });
    return this.database.tenant(caller.tenantId, (db) => readRetention(db), 'long');
  }
}
