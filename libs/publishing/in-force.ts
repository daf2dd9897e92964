/** What is in force, or was at a revision, and where a decision's rule was written. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import {
  Refusal,
  type DecidingRule,
  type DecisionStory,
  type EffectiveLayers,
  type EffectivePolicyQuery,
} from '#contract';
import { locateRule, policyInForceSteps } from '#policy';
import { Database } from '#store';
import type { Caller } from '#tenancy';
import { runnable } from './active-policies.js';
import { inTurns } from './compiler/turns.js';
import { Layers } from './layers.js';
import { findHeads, requireLayer } from './repository.js';

export class GetEffectivePolicy extends Query<EffectiveLayers> {
  /** A null fleet gives the organisation's layer alone. */
  constructor(
    readonly caller: Caller,
    readonly fleet: string | null,
    readonly query: EffectivePolicyQuery,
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

  async execute({ caller, fleet, query: { revision, site } }: GetEffectivePolicy): Promise<EffectiveLayers> {
    const { tenantId } = caller;
    const heads = await this.database.tenant(tenantId, async (db) => {
      await requireLayer(db, caller, fleet);
      return findHeads(db, revision);
    });
    if (revision !== undefined && revision !== heads.revision)
      throw new Refusal('not-found', `There is no revision ${revision}.`);
    const [org, own] = await this.layers[revision === undefined ? 'of' : 'past'](tenantId, heads, fleet);
    const { policy } = await runnable(org, own);
    const inForce = await inTurns(policyInForceSteps(policy, org, own, site));
    return { fleet, policy_revision: heads.revision, ...inForce };
  }
}

export class GetDecidingRule extends Query<DecidingRule> {
  /** The caller has been allowed to read `decision`. */
  constructor(
    readonly caller: Caller,
    readonly decision: DecisionStory,
  ) {
    super();
  }
}

@QueryHandler(GetDecidingRule)
export class GetDecidingRuleHandler implements IQueryHandler<GetDecidingRule> {
  constructor(
    private readonly database: Database,
    private readonly layers: Layers,
  ) {}

  async execute({ caller: { tenantId }, decision }: GetDecidingRule): Promise<DecidingRule> {
    if (decision.erased) throw new Refusal('not-found', 'This decision has been erased, and its rule with it.');
    const { fleet, policy_revision: asOf, rule, findings } = decision;
    if (!rule || rule.source === 'builtin') return { rule: null };
    const heads = await this.database.tenant(tenantId, (db) => findHeads(db, asOf));
    const found = locateRule(await this.layers.past(tenantId, heads, fleet), rule, findings);
    const head = found && heads.layers.get(found.source);
    return { rule: head ? { ...found, revision: head.revision } : null };
  }
}
