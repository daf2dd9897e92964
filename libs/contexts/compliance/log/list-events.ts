/** A page of the log. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import type { LogEvent, LogQuery, Page } from '#contract';
import { decisionMade } from '#decisions';
import { Database, readPositions } from '#platform';
import { aboutFleet, FilteredQuery, fleetInView } from '#tenancy';
import { pageOfEvents } from './paging.js';

export class ListEvents extends FilteredQuery<LogQuery, Page<LogEvent>> {}

function isOfType(type: string) {
  if (type.includes('.')) return sql<boolean>`type = ${type}`;
  const inFamily = sql<boolean>`starts_with(type, ${`${type}.`})`;
  // The index by type leaves decisions out, and serves only a query that says so.
  return decisionMade.type.startsWith(`${type}.`)
    ? inFamily
    : sql<boolean>`${inFamily} and type <> ${decisionMade.type}`;
}

@QueryHandler(ListEvents)
export class ListEventsHandler implements IQueryHandler<ListEvents> {
  constructor(private readonly database: Database) {}

  execute({ caller, query }: ListEvents): Promise<Page<LogEvent>> {
    const fleet = fleetInView(caller, query.fleet);
    const where = query.type ? sql`${isOfType(query.type)} and ${aboutFleet(fleet)}` : aboutFleet(fleet);
    return pageOfEvents(this.database, caller.tenantId, query, {
      find: (db, window, limit) =>
        readPositions(db, { where: sql`${window} and ${where}` }, { order: query.order, limit }),
    });
  }
}
