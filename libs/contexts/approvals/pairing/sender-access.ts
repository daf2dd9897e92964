/** All that lets one person talk to agents, which is what a revocation of one pairing leaves. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { SenderAccess } from '#contract';
import { guardAction } from '#engine';
import { ActivePolicies } from '#publishing';
import { Database } from '#platform';
import { findFleets, type Principal } from '#tenancy';
import type { Person } from './events.js';
import { findPairingsOf, personOf } from './pairings.js';

export class GetSenderAccess extends Query<SenderAccess> {
  constructor(
    readonly principal: Principal,
    readonly person: Person,
    /** The id of a pairing to leave out. */
    readonly without?: string,
  ) {
    super();
  }
}

@QueryHandler(GetSenderAccess)
export class GetSenderAccessHandler implements IQueryHandler<GetSenderAccess> {
  constructor(
    private readonly database: Database,
    private readonly policies: ActivePolicies,
  ) {}

  async execute({
    principal: { tenantId, epoch, fleet: own },
    person,
    without,
  }: GetSenderAccess): Promise<SenderAccess> {
    const { pairings, fleets } = await this.database.tenant(tenantId, async (db) => ({
      pairings: await findPairingsOf(db, person),
      fleets: await findFleets(db, own),
    }));
    const action = { kind: 'message', ...personOf(person) } as const;
    const listed_in = [];
    for (const { name } of fleets) {
      const { policy } = await this.policies.of(tenantId, name, epoch);
      if (guardAction(policy.guards, action).hits.length === 0) listed_in.push(name);
    }
    const accessible = pairings.filter(({ id, fleet }) => id !== without && (own === null || (fleet ?? own) === own));
    return { paired_with: accessible.map(({ fleet }) => fleet), listed_in };
  }
}
