/** The names of the agents that asked last, to choose a search's filter from. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import type { AgentQuery, RecentAgents } from '#contract';
import { Database } from '#platform';
import { FilteredQuery, fleetInView, inFleet } from '#tenancy';
import { spanOf, within } from '../log/span.js';

const eventsRead = 20_000;
const mostNames = 200;

export class ListRecentAgents extends FilteredQuery<AgentQuery, RecentAgents> {}

@QueryHandler(ListRecentAgents)
export class ListRecentAgentsHandler implements IQueryHandler<ListRecentAgents> {
  constructor(private readonly database: Database) {}

  execute({ caller, query }: ListRecentAgents): Promise<RecentAgents> {
    const fleet = fleetInView(caller, query.fleet);
    return this.database.tenant(caller.tenantId, async (db) => {
      const span = await spanOf(db, query);
      const first = Math.max(span.first, span.last - eventsRead + 1);
      const rows = await db
        .selectFrom('decisions')
        .select('agent')
        .where(within({ first, last: span.last }))
        .where(inFleet(fleet))
        .groupBy('agent')
        .orderBy(sql`max(seq) desc`)
        .limit(mostNames + 1)
        .execute();
      return {
        names: rows.slice(0, mostNames).map(({ agent }) => agent),
        complete: first === span.first && rows.length <= mostNames,
      };
    });
  }
}
