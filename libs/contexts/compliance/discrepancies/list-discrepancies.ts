/** Searching discrepancies, and counting those of a span. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { DiscrepancyKind, type Discrepancy, type DiscrepancyCounts, type DiscrepancyQuery, type Page } from '#contract';
import { discrepancyRows, toDiscrepancies } from '#outcomes';
import { Database, type Db, type Span } from '#platform';
import { FilteredQuery, inFleet } from '#tenancy';
import { Askers, candidatesIn } from '../decisions/askers.js';
import { pageOfEvents } from '../log/paging.js';
import { within } from '../log/span.js';

export class ListDiscrepancies extends FilteredQuery<DiscrepancyQuery, Page<Discrepancy>> {}

@QueryHandler(ListDiscrepancies)
export class ListDiscrepanciesHandler implements IQueryHandler<ListDiscrepancies> {
  constructor(
    private readonly database: Database,
    private readonly askers: Askers,
  ) {}

  async execute({ caller, query }: ListDiscrepancies): Promise<Page<Discrepancy>> {
    const { matches, bySession, byKey } = await this.askers.filter(caller, query);
    const ofKind = sql<boolean>`${query.kind ? sql`kind = ${query.kind}` : sql`true`}`;
    const { items, next } = await pageOfEvents(this.database, caller.tenantId, query, {
      candidates: candidatesIn(sql`${discrepancyRows}`, bySession ?? byKey ?? [ofKind]),
      find: (db, window, count) =>
        db
          .selectFrom(discrepancyRows)
          .select('seq')
          .where((eb) => eb.and([window, ofKind, matches('discrepancy')]))
          .orderBy('seq', query.order)
          .limit(count)
          .execute(),
    });
    return { items: await this.database.tenant(caller.tenantId, (db) => toDiscrepancies(db, items)), next };
  }
}

export function countDiscrepancies(db: Db, span: Span, fleet: string | null): Promise<DiscrepancyCounts> {
  return db
    .selectFrom(discrepancyRows)
    .select(DiscrepancyKind.options.map((kind) => sql<number>`count(*) filter (where kind = ${kind})`.as(kind)))
    .where(within(span))
    .where(inFleet(fleet))
    .executeTakeFirstOrThrow();
}
