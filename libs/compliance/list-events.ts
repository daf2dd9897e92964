/** A page of the log. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { toPage, type EventQuery, type LogEvent, type Page } from '#contract';
import { Database, selectEvents, toLogEvent } from '#store';
import type { Caller } from '#tenancy';

export class ListEvents extends Query<Page<LogEvent>> {
  constructor(readonly caller: Caller, readonly query: EventQuery) { super(); }
}

@QueryHandler(ListEvents)
export class ListEventsHandler implements IQueryHandler<ListEvents> {
  constructor(private readonly database: Database) {}

  async execute({ caller, query: { after, limit, type, order } }: ListEvents): Promise<Page<LogEvent>> {
    const rows = await this.database.tenant(caller.tenantId, (db) => {
      let query = selectEvents(db).orderBy('seq', order).limit(limit + 1);
      if (after !== undefined) query = query.where('seq', order === 'asc' ? '>' : '<', after);
      if (type) query = query.where(type.includes('.') ? sql<boolean>`type = ${type}` : sql<boolean>`starts_with(type, ${`${type}.`})`);
      if (caller.fleet !== null) query = query.where(sql`data->>'fleet'`, '=', caller.fleet);
      return query.execute();
    });
    return toPage(rows, limit, toLogEvent);
  }
}
