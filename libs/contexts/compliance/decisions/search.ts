/** Searching decisions, and counting what a search finds. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { DecisionCount, DecisionEntry, DecisionFilter, DecisionQuery, Page } from '#contract';
import { Database } from '#platform';
import { FilteredQuery, fleetInView } from '#tenancy';
import { erasedFrom } from '../log/erased.js';
import { findSeqs, pageOfEvents } from '../log/paging.js';
import { spanOf } from '../log/span.js';
import { Askers } from './askers.js';
import { decisionSearch } from './filter.js';
import { toEntry, findDecided } from './repository.js';

const mostCounted = 10_000;

export class SearchDecisions extends FilteredQuery<DecisionQuery, Page<DecisionEntry>> {}

@QueryHandler(SearchDecisions)
export class SearchDecisionsHandler implements IQueryHandler<SearchDecisions> {
  constructor(
    private readonly database: Database,
    private readonly askers: Askers,
  ) {}

  async execute({ caller, query }: SearchDecisions): Promise<Page<DecisionEntry>> {
    const search = decisionSearch(query, await this.askers.filter(caller, query), query.order);
    const { items, next } = await pageOfEvents(this.database, caller.tenantId, query, search);
    const decided = await this.database.tenant(caller.tenantId, (db) => findDecided(db, items));
    return { items: decided.map(toEntry), next };
  }
}

export class CountDecisions extends FilteredQuery<DecisionFilter, DecisionCount> {}

@QueryHandler(CountDecisions)
export class CountDecisionsHandler implements IQueryHandler<CountDecisions> {
  constructor(
    private readonly database: Database,
    private readonly askers: Askers,
  ) {}

  async execute({ caller, query: filter }: CountDecisions): Promise<DecisionCount> {
    const paging = { ...filter, limit: mostCounted, order: 'desc' } as const;
    const search = decisionSearch(filter, await this.askers.filter(caller, filter), paging.order);
    const { seqs, next } = await findSeqs(this.database, caller.tenantId, paging, search);
    const erased = await this.database.tenant(caller.tenantId, async (db) =>
      erasedFrom(db, await spanOf(db, filter), fleetInView(caller, filter.fleet)),
    );
    return { count: seqs.length, exact: next === undefined, erased };
  }
}
