/** The list of sessions, and the story of one. Both are read from the index of calls, so a decision writes nothing for them. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import {
  ranUnjudged,
  Refusal,
  type Page,
  type SessionDecision,
  type SessionEntry,
  type SessionQuery,
  type SessionStory,
  type SessionStoryQuery,
} from '#contract';
import { toDiscrepancies } from '#outcomes';
import { Database, type Db, type Order } from '#platform';
import { FilteredQuery } from '#tenancy';
import { Askers, candidatesIn, type AskerFilter } from '../decisions/askers.js';
import { allCalls, findDecided, toEntry, type Decided } from '../decisions/repository.js';
import { readBatch } from '../log/batches.js';
import { pageOfEvents, type Search } from '../log/paging.js';
import { spanOf } from '../log/span.js';
import { toSessionEntries, whoAndWhere } from './session-entries.js';

const calls = allCalls.as('calls');

/** The calls after which their session has no other, up to the event `last`. */
const latestOfEach = ({ matches, byKey }: AskerFilter, last: number): Search => ({
  candidates: candidatesIn(sql`${calls}`, byKey),
  async find(db, window, count) {
    const { rows } = await sql<{ seq: number }>`
      select seq from (
        select session, max(seq) as seq from ${calls}
        where ${window} and session is not null and ${matches('calls')} group by session order by seq desc) as newest
      where (select seq from ${calls} where session = newest.session and seq > newest.seq and seq <= ${last}
        and ${matches('calls')} order by seq limit 1) is null
      order by seq desc limit ${count}`.execute(db);
    return rows;
  },
});

const callsOf = ({ matches, bySession }: AskerFilter, order: Order): Search => ({
  candidates: candidatesIn(sql`${calls}`, bySession),
  find: (db, window, count) =>
    db
      .selectFrom(calls)
      .select('seq')
      .where(window)
      .where(matches('calls'))
      .orderBy('seq', order)
      .limit(count)
      .execute(),
});

async function withWhatRanInstead(db: Db, decided: readonly Decided[]): Promise<SessionDecision[]> {
  const seq = decided.flatMap(({ aftermath }) => (aftermath.discrepancies.length > 0 ? aftermath.seqs : []));
  const found = await toDiscrepancies(db, (await readBatch(db, { seq })).events);
  return decided.map(toEntry).map((entry) => {
    const ran = found.filter(({ decision_id }) => decision_id === entry.id).flatMap(ranUnjudged);
    return ran.length > 0 ? { ...entry, ran_instead: ran } : entry;
  });
}

export class ListSessions extends FilteredQuery<SessionQuery, Page<SessionEntry>> {}

@QueryHandler(ListSessions)
export class ListSessionsHandler implements IQueryHandler<ListSessions> {
  constructor(
    private readonly database: Database,
    private readonly askers: Askers,
  ) {}

  async execute({ caller, query }: ListSessions): Promise<Page<SessionEntry>> {
    const { tenantId } = caller;
    const askers = await this.askers.filter(caller, query);
    const { last } = await this.database.tenant(tenantId, (db) => spanOf(db, query));
    const paging = { ...query, order: 'desc' } as const;
    const { items, next } = await pageOfEvents(this.database, tenantId, paging, latestOfEach(askers, last));
    return { items: await this.database.tenant(tenantId, (db) => toSessionEntries(db, items, askers)), next };
  }
}

export class GetSession extends FilteredQuery<SessionStoryQuery & { session: string }, SessionStory> {}

@QueryHandler(GetSession)
export class GetSessionHandler implements IQueryHandler<GetSession> {
  constructor(
    private readonly database: Database,
    private readonly askers: Askers,
  ) {}

  async execute({ caller, query }: GetSession): Promise<SessionStory> {
    const askers = await this.askers.filter(caller, query);
    const read = (order: Order, paging: Pick<SessionStoryQuery, 'after' | 'limit'>) =>
      pageOfEvents(this.database, caller.tenantId, { ...paging, order }, callsOf(askers, order));
    const latest = await read('desc', { limit: 1 });
    const { items, next } = await read('asc', query);
    return this.database.tenant(caller.tenantId, async (db) => {
      const [entry] = await toSessionEntries(db, latest.items, askers);
      if (!entry) throw new Refusal('not-found', 'There is no such session, or all of it has been erased.');
      const decided = await findDecided(db, items);
      // A call that ran unasked names no owner or workspace.
      const earlier = decided.findLast(({ event }) => event.actor.id === entry.key_name);
      return {
        ...(earlier && whoAndWhere(earlier.event)),
        ...entry,
        items: await withWhatRanInstead(db, decided),
        unasked: await toDiscrepancies(db, items),
        next,
      };
    });
  }
}
