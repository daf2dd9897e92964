/** Reading a policy: its layers, their text and their history. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { ListedLayer, ListedRevision, Page, RevisionsQuery, StoredPolicy } from '#contract';
import { Database } from '#platform';
import { CallerQuery, FilteredQuery, findFleets, type Caller } from '#tenancy';
import { findLayerHeads, findRevisions, originOf, requireLayer } from './repository.js';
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

export class ListLayers extends CallerQuery<Page<ListedLayer>> {}

@QueryHandler(ListLayers)
export class ListLayersHandler implements IQueryHandler<ListLayers> {
  constructor(private readonly database: Database) {}

  execute({ caller }: ListLayers): Promise<Page<ListedLayer>> {
    return this.database.tenant(caller.tenantId, async (db) => {
      const { layers } = await findLayerHeads(db);
      const listed = (fleet: string | null) => ({ fleet, revision: layers.get(originOf(fleet))?.revision ?? 0 });
      const fleets = (await findFleets(db, caller.fleet)).map(({ name, labels }) => ({ ...listed(name), labels }));
      return { items: caller.fleet === null ? [listed(null), ...fleets] : fleets, next: null };
    });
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
