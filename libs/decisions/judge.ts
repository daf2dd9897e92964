/** Gathers the policy and the facts for a request and calls the engine: the same for a live decision and a dry run. */
import { Injectable } from '@nestjs/common';
import { Grants, Pairings } from '#approvals';
import type { DecisionRequest, Finding, Fleet } from '#contract';
import { evaluate, type Facts, type Grantable, type Outcome } from '#engine';
import { ActivePolicies, type ActivePolicy } from '#publishing';
import { Database, EpochCache } from '#store';
import { findFleet, type Principal } from '#tenancy';

export interface Ruling {
  readonly outcome: Outcome;
  readonly facts: Facts;
  readonly active: ActivePolicy;
}

@Injectable()
export class Judge {
  private readonly fleets = new EpochCache<Fleet>(10_000);

  constructor(
    private readonly database: Database,
    private readonly policies: ActivePolicies,
    private readonly grants: Grants,
    private readonly pairings: Pairings,
  ) {}

  /** Everything that it reads is at least as new as `principal.epoch`. */
  async rule(principal: Principal, fleet: string, request: DecisionRequest, unattendedKey: boolean): Promise<Ruling> {
    const { tenantId, epoch } = principal;
    const { frozen } = await this.fleets.get(`${tenantId}/${fleet}`, epoch, () => this.database.tenant(tenantId, (db) => findFleet(db, fleet)));
    const active = await this.policies.of(tenantId, fleet, epoch);
    const paired = request.action.kind === 'message' && (await this.pairings.isPaired(tenantId, fleet, request.action));
    const facts = { frozen, unattendedKey, paired };

    // Few requests get as far as needing a grant, so grants are looked up only for those, which are then judged again.
    const wanted: [Grantable, Finding][] = [];
    const outcome = evaluate(active.policy, request, { ...facts, grantFor: (grantable, finding) => void wanted.push([grantable, finding]) });
    const grantFor = wanted.length > 0 && (await this.grants.covering(principal, fleet, request.session, wanted));
    return { outcome: grantFor ? evaluate(active.policy, request, { ...facts, grantFor }) : outcome, facts, active };
  }
}
