/** Reading a policy: its text and its history. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { ListedRevision, Page, RevisionsQuery, StoredPolicy } from '#contract';
import { Database } from '#platform';
import { FilteredQuery, type Caller } from '#tenancy';
import { findRevisions, requireLayer } from './repository.js';
import { Revisions } from './revisions.js';

export class GetPolicy extends Query<StoredPolicy> {
  constructor(
    readonly caller: Caller,
    readonly which: { fleet: string | null } | { revision: number },
  ) {
    super();
  }
}

@QueryHandler(GetPolicy)
export class GetPolicyHandler implements IQueryHandler<GetPolicy> {
  constructor(private readonly revisions: Revisions) {}

  async execute({ caller, which }: GetPolicy): Promise<StoredPolicy> {
    if ('fleet' in which) return this.revisions.read(caller, which.fleet);
    return this.revisions.read(
      caller,
      await this.revisions.layerMeant(caller, undefined, which.revision),
      which.revision,
    );
  }
}

export class ListRevisions extends FilteredQuery<RevisionsQuery, Page<ListedRevision>> {}

@QueryHandler(ListRevisions)
export class ListRevisionsHandler implements IQueryHandler<ListRevisions> {
  constructor(private readonly database: Database) {}

  execute({ caller, query }: ListRevisions): Promise<Page<ListedRevision>> {
    const fleet = query.fleet ?? caller.fleet;
    return this.database.tenant(caller.tenantId, async (db) => {
      await requireLayer(db, caller, fleet);
      return findRevisions(db, fleet, query);
    });
  }
}
