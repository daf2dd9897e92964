/** The policy that a fleet's requests are judged by, never older than the epoch at which it is asked for. */
import { Injectable } from '@nestjs/common';
import { preparationSteps, type Policy } from '#engine';
import { effectivePolicy, type CompiledLayer, type EffectivePolicy } from '#policy';
import { Database, EpochCache, readHead, type Epoch } from '#platform';
import { findFleets } from '#tenancy';
import { timeSliced } from './compiler/time-slicing.js';
import { Layers } from './layers.js';
import { findLayerHeads, type LayerHeads } from './repository.js';

interface Runnable extends Pick<EffectivePolicy, 'spec' | 'settings'> {
  readonly policy: Policy;
}

export interface ActivePolicy extends Runnable {
  /** The tenant's counter, whichever layer raised it last. */
  readonly revision: number;
}

/** Tenants with no layer of their own share a policy, so there is one key for each default ruleset. */
const noLayers: object[] = [];
/** Most changes of epoch leave a fleet's layers as they were, and most fleets have none of their own. */
const prepared = new WeakMap<object, WeakMap<object, Promise<Runnable>>>();

/** A layer belongs to one tenant, and so is only ever prepared under one default. */
export function runnable(defaultRuleset: number, org?: CompiledLayer, fleet?: CompiledLayer): Promise<Runnable> {
  const noLayer = (noLayers[defaultRuleset] ??= {});
  const byFleet = prepared.get(org ?? noLayer) ?? new WeakMap<object, Promise<Runnable>>();
  prepared.set(org ?? noLayer, byFleet);
  const found = byFleet.get(fleet ?? noLayer) ?? timeSliced(preparing(defaultRuleset, org, fleet));
  byFleet.set(fleet ?? noLayer, found);
  return found;
}

function* preparing(defaultRuleset: number, org?: CompiledLayer, fleet?: CompiledLayer): Generator<void, Runnable> {
  const { spec, settings } = effectivePolicy(org, fleet, defaultRuleset);
  return { spec, settings, policy: yield* preparationSteps(spec) };
}

@Injectable()
export class ActivePolicies {
  /** Held weakly: `Layers` decides, by size, which policies stay in memory. */
  private readonly known;

  constructor(
    private readonly database: Database,
    private readonly layers: Layers,
  ) {
    this.known = new EpochCache<{ heads: LayerHeads; last?: WeakRef<Runnable> }>(database, 10_000);
  }

  /** A null fleet gives the organisation's layer alone. */
  async of(tenantId: string, fleet: string | null, epoch: Epoch): Promise<ActivePolicy> {
    const known = await this.known.get(tenantId, epoch, fleet ?? '', async (db) => ({
      heads: await findLayerHeads(db),
    }));
    let found = known.last?.deref();
    if (!found) {
      found = await runnable(known.heads.defaultRuleset, ...(await this.layers.of(tenantId, known.heads, fleet)));
      known.last = new WeakRef(found);
    }
    const { policy, spec, settings } = found;
    return { policy, spec, settings, revision: known.heads.revision };
  }

  /** What was in force at a revision, which may have been superseded. */
  async asOf(tenantId: string, fleet: string, revision: number): Promise<ActivePolicy> {
    const heads = await this.database.tenant(tenantId, (db) => findLayerHeads(db, revision));
    const layers = await this.layers.past(tenantId, heads, fleet);
    return { ...(await runnable(heads.defaultRuleset, ...layers)), revision: heads.revision };
  }

  /** What is in force now for each fleet, or for `only` one. */
  async ofFleets(tenantId: string, only: string | null): Promise<Map<string, ActivePolicy>> {
    const { epoch } = await this.database.tenant(tenantId, readHead);
    const policies = new Map<string, ActivePolicy>();
    for (const { name } of await this.database.tenant(tenantId, (db) => findFleets(db, only)))
      policies.set(name, await this.of(tenantId, name, epoch));
    return policies;
  }
}
