/** What is in force, or was at a revision, and where a decision's rule was written. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { LRUCache } from 'lru-cache';
import {
  Refusal,
  type DecidingRule,
  type DecisionStory,
  type EffectiveLayers,
  type EffectivePolicyQuery,
  type RuleRef,
} from '#contract';
import { explainPolicyInForce, locateRule, type NoEffectReasons } from '#policy';
import { Database } from '#platform';
import type { Caller } from '#tenancy';
import { runnable } from './active-policies.js';
import { Compiler } from './compiler/compiler.js';
import { Layers } from './layers.js';
import { findLayerHeads, originOf, requireLayer } from './repository.js';

/** What is kept in memory, and what the smallest result counts for. */
const mostCachedReasons = 100_000;
const overheadPerPolicy = 10;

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
  /** The console polls, and finding them can take seconds. Requests that arrive meanwhile share the work. */
  private readonly noEffect = new LRUCache<string, NoEffectReasons, () => Promise<NoEffectReasons>>({
    maxSize: mostCachedReasons,
    sizeCalculation: ({ size }) => size + overheadPerPolicy,
    fetchMethod: (_key, _stale, { context: find }) => find(),
    ignoreFetchAbort: true,
  });

  constructor(
    private readonly database: Database,
    private readonly layers: Layers,
    private readonly compiler: Compiler,
  ) {}

  async execute({ caller, fleet, query: { revision, site } }: GetEffectivePolicy): Promise<EffectiveLayers> {
    const { tenantId } = caller;
    const heads = await this.database.tenant(tenantId, async (db) => {
      await requireLayer(db, caller, fleet, { closedToo: revision !== undefined });
      return findLayerHeads(db, revision);
    });
    if (revision !== undefined && revision !== heads.revision)
      throw new Refusal('not-found', `There is no revision ${revision}.`);
    const layers = await this.layers[revision === undefined ? 'of' : 'past'](tenantId, heads, fleet);
    const { defaultRuleset } = heads;
    const { policy } = await runnable(defaultRuleset, ...layers);
    const revisions = [null, fleet].map((layer) => heads.layers.get(originOf(layer))?.revision);
    const noEffect = await this.noEffect.forceFetch(`${tenantId} ${revisions.join()}`, {
      context: () => this.compiler.noEffectReasons(tenantId, layers, defaultRuleset),
    });
    const inForce = explainPolicyInForce(policy, noEffect, layers, site, defaultRuleset);
    return { fleet, policy_revision: heads.revision, ...inForce };
  }
}

const isWritten = (rule?: RuleRef | null): rule is RuleRef => !!rule && rule.source !== 'builtin';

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
    const { fleet, policy_revision: asOf, rule, would, findings } = decision;
    if (!isWritten(rule) && !isWritten(would?.rule)) return { rule: null };
    const heads = await this.database.tenant(tenantId, (db) => findLayerHeads(db, asOf));
    const layers = await this.layers.past(tenantId, heads, fleet);
    const lineOf = (named?: RuleRef | null) => {
      const found = isWritten(named) ? locateRule(layers, named, findings) : undefined;
      const head = found && heads.layers.get(found.source);
      return head && { ...found, revision: head.revision };
    };
    return { rule: lineOf(rule) ?? null, would: lineOf(would?.rule) };
  }
}
