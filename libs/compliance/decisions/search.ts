/** Searching decisions. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import type { DecisionEntry, DecisionQuery, Page } from '#contract';
import { Database } from '#store';
import { fleetInView, inFleet, type Caller } from '#tenancy';
import { pageOfEvents } from '../log/paging.js';
import { within } from '../log/span.js';
import { actionWords, toEntry, withApprovals } from './repository.js';

export class SearchDecisions extends Query<Page<DecisionEntry>> {
  constructor(
    readonly caller: Caller,
    readonly query: DecisionQuery,
  ) {
    super();
  }
}

const decidedBy = (rule: string) =>
  rule.endsWith('*') ? sql<boolean>`starts_with(rule, ${rule.slice(0, -1)})` : sql<boolean>`rule = ${rule}`;

/** No index holds text: it would slow every decision, and be one more copy to erase. */
const mentions = (text: string) =>
  sql<boolean>`(select strpos(lower(${actionWords}), lower(${text})) > 0 from events where events.seq = decisions.seq)`;

@QueryHandler(SearchDecisions)
export class SearchDecisionsHandler implements IQueryHandler<SearchDecisions> {
  constructor(private readonly database: Database) {}

  async execute({ caller, query }: SearchDecisions): Promise<Page<DecisionEntry>> {
    const { agent, verdict, kind, rule, text, order } = query;
    const fleet = fleetInView(caller, query.fleet);
    const { items, next } = await pageOfEvents(this.database, caller.tenantId, query, (db, window, count) => {
      let found = db
        .selectFrom('decisions')
        .select('seq')
        .where(within(window))
        .where(inFleet(fleet))
        .where((eb) => eb.and({ agent, verdict, kind }));
      if (rule) found = found.where(decidedBy(rule));
      if (text) found = found.where(mentions(text));
      return found.orderBy('seq', order).limit(count).execute();
    });
    const decided = await this.database.tenant(caller.tenantId, (db) => withApprovals(db, items));
    return { items: decided.map(toEntry), next };
  }
}
