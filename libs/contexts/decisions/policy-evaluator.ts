/** Gathers the policy and the facts for a request and calls the engine: the same for a live decision and a dry run. */
import { Injectable } from '@nestjs/common';
import { Grants, Pairings } from '#approvals';
import type { EvaluationRequest, Fleet } from '#contract';
import { ActivePolicies, type ActivePolicy } from '#publishing';
import { Database, EpochCache } from '#platform';
import { findFleet, type Principal } from '#tenancy';
import { EngineRunner } from './runner/engine-runner.js';
import { grantKey, type Case, type Judged } from './runner/tasks.js';

export interface Ruling {
  readonly outcome: Judged;
  readonly facts: Case['facts'];
  readonly active: ActivePolicy;
  /** The ids of the grants that it was judged with, also those for findings past the limit of what is shown. */
  readonly grants: readonly string[];
}

@Injectable()
export class Judge {
  private readonly fleets;

  constructor(
    database: Database,
    private readonly policies: ActivePolicies,
    private readonly grants: Grants,
    private readonly pairings: Pairings,
    private readonly engine: EngineRunner,
  ) {
    this.fleets = new EpochCache<Fleet>(database, 10_000);
  }

  /** Everything that it reads is at least as new as `principal.epoch`. In a dry run, being unattended is a what-if. */
  async rule(principal: Principal, fleet: string, request: EvaluationRequest, run: 'live' | 'dry'): Promise<Ruling> {
    const { tenantId, epoch, key } = principal;
    const { frozen } = await this.fleets.get(tenantId, epoch, fleet, (db) => findFleet(db, fleet));
    const active = await this.policies.of(tenantId, fleet, epoch);
    const paired = request.action.kind === 'message' && (await this.pairings.isPaired(tenantId, fleet, request.action));
    const facts = {
      frozen,
      paired,
      unattendedKey: run === 'live' ? key.unattended : (request.unattended_key ?? request.unattended),
    };
    const judge = (grants?: Case['grants']) =>
      this.engine.run(tenantId, active.policy, 'judge', { request, facts, grants, traced: run === 'dry' });

    // Few requests get as far as needing a grant, so grants are looked up only for those, which are then judged again.
    const outcome = await judge();
    const granted =
      outcome.grantable.length > 0
        ? await this.grants.covering(principal, fleet, request.session, outcome.grantable)
        : [];
    if (granted.length === 0) return { outcome, facts, active, grants: [] };
    return {
      outcome: await judge(
        new Map(granted.map(({ grantable, finding, grantId }) => [grantKey(grantable, finding), grantId])),
      ),
      facts,
      active,
      grants: [...new Set(granted.map(({ grantId }) => grantId))],
    };
  }
}
