/** The policy in force for a fleet: from memory, else from Redis, else compiled from the log. */
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { preparePolicy, type Policy } from '#engine';
import { compilerVersion, effectivePolicy, loadLayer, type CompiledLayer, type EffectivePolicy, type Origin } from '#policy';
import { Database, EpochCache, PolicyCache } from '#store';
import { Telemetry } from '#telemetry';
import { currentRevisions, findPublished, originOf, type Revision } from './repository.js';

export interface ActivePolicy extends EffectivePolicy {
  /** The tenant's counter, whichever layer raised it last. */
  readonly revision: number;
  readonly policy: Policy;
}

@Injectable()
export class ActivePolicies {
  private readonly active = new EpochCache<ActivePolicy>(10_000);
  private readonly layers = new LRUCache<string, CompiledLayer>({ max: 10_000 });
  private readonly loads;

  constructor(private readonly database: Database, private readonly cache: PolicyCache, telemetry: Telemetry) {
    this.loads = telemetry.meter.createCounter('gatehouse.policy.loads', { description: 'Policy layers loaded, by where they were found.' });
  }

  /** At least as new as `epoch`. A null fleet gives the organisation's layer alone. */
  of(tenantId: string, fleet: string | null, epoch: number): Promise<ActivePolicy> {
    return this.active.get(`${tenantId}/${fleet ?? ''}`, epoch, async () => {
      const revisions = await this.database.tenant(tenantId, currentRevisions);
      const layer = (origin: Origin) => {
        const current = revisions.find((each) => each.layer === origin);
        return current && this.layer(tenantId, current, origin);
      };
      const effective = effectivePolicy(await layer('org'), fleet === null ? undefined : await layer(originOf(fleet)));
      return { ...effective, revision: Math.max(0, ...revisions.map((each) => each.revision)), policy: preparePolicy(effective.spec) };
    });
  }

  private async layer(tenantId: string, { digest, seq }: Revision, origin: Origin): Promise<CompiledLayer> {
    const name = `${compilerVersion}:${origin}:${digest}`;
    const known = this.layers.get(tenantId + name);
    const cached = known ? undefined : await this.cache.get(tenantId, name);
    this.loads.add(1, { from: known ? 'memory' : cached ? 'redis' : 'log' });
    if (known) return known;
    const layer: CompiledLayer = cached ? JSON.parse(cached) : loadLayer((await this.database.tenant(tenantId, (db) => findPublished(db, seq))).document, origin);
    if (!cached) this.cache.put(tenantId, name, JSON.stringify(layer));
    this.layers.set(tenantId + name, layer);
    return layer;
  }
}
