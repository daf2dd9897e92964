/** Reading sinks. They carry the whole log, so a key that is confined to a fleet sees none. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { Page, Sink } from '#contract';
import { Database } from '#platform';
import { CallerQuery, QueryById, requireFleetAccess } from '#tenancy';
import { SinkStates } from './states.js';

export class ListSinks extends CallerQuery<Page<Sink>> {}

@QueryHandler(ListSinks)
export class ListSinksHandler implements IQueryHandler<ListSinks> {
  constructor(
    private readonly database: Database,
    private readonly states: SinkStates,
  ) {}

  async execute({ caller }: ListSinks): Promise<Page<Sink>> {
    requireFleetAccess(caller, null);
    return { items: await this.database.tenant(caller.tenantId, (db) => this.states.find(db)), next: null };
  }
}

export class GetSink extends QueryById<Sink> {}

@QueryHandler(GetSink)
export class GetSinkHandler implements IQueryHandler<GetSink> {
  constructor(
    private readonly database: Database,
    private readonly states: SinkStates,
  ) {}

  execute({ caller, id }: GetSink): Promise<Sink> {
    requireFleetAccess(caller, null);
    return this.database.tenant(caller.tenantId, (db) => this.states.require(db, id));
  }
}
