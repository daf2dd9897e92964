/** Reading a policy: its text, its history, and what is in force for a fleet. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import {
  Refusal,
  type EffectivePolicy,
  type Page,
  type Revision,
  type RevisionsQuery,
  type StoredPolicy,
} from '#contract';
import { policyInForce } from '#policy';
import { Database } from '#store';
import type { Caller } from '#tenancy';
import { Layers } from './layers.js';
import { findHeads, findRevisions, requireLayer } from './repository.js';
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

export class ListRevisions extends Query<Page<Revision>> {
  constructor(
    readonly caller: Caller,
    readonly query: RevisionsQuery,
  ) {
    super();
  }
}

@QueryHandler(ListRevisions)
export class ListRevisionsHandler implements IQueryHandler<ListRevisions> {
  constructor(private readonly database: Database) {}

  execute({ caller, query }: ListRevisions): Promise<Page<Revision>> {
    const fleet = query.fleet ?? caller.fleet;
    return this.database.tenant(caller.tenantId, async (db) => {
      await requireLayer(db, caller, fleet);
      return findRevisions(db, fleet, query);
    });
  }
}

export class GetEffectivePolicy extends Query<EffectivePolicy> {
  constructor(
    readonly caller: Caller,
    readonly fleet: string,
    readonly revision?: number,
  ) {
    super();
  }
}

@QueryHandler(GetEffectivePolicy)
export class GetEffectivePolicyHandler implements IQueryHandler<GetEffectivePolicy> {
  constructor(
    private readonly database: Database,
    private readonly layers: Layers,
  ) {}

  async execute({ caller, fleet, revision }: GetEffectivePolicy): Promise<EffectivePolicy> {
    const heads = await this.database.tenant(caller.tenantId, async (db) => {
      await requireLayer(db, caller, fleet);
      return findHeads(db, revision);
    });
    if (revision !== undefined && revision !== heads.revision)
      throw new Refusal('not-found', `There is no revision ${revision}.`);
    const [org, own] = await this.layers.of(caller.tenantId, heads, fleet);
    return { fleet, policy_revision: heads.revision, ...policyInForce(org, own) };
  }
}
