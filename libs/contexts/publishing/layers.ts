/** Compiled layers: from this process's memory, else from Redis, else compiled again from the log. */
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { CompiledLayer, Origin, TenantLayers } from '#policy';
import { Database, SharedCache } from '#platform';
import { Telemetry } from '#telemetry';
import { Compiler } from './compiler/compiler.js';
import { compilerFingerprint } from './compiler/fingerprint.js';
import { unpack } from './compiler/packing.js';
import { Documents } from './documents.js';
import { findRevision, originOf, type LayerHead, type LayerHeads } from './repository.js';
import type { PolicyState } from './revising.js';

/** About eight blocklists of half a million rules. */
const maxPackedCharacters = 160_000_000;

interface Loaded {
  readonly digest: string;
  readonly layer: Promise<CompiledLayer>;
}

const fingerprint = compilerFingerprint();
const cacheKey = (origin: Origin, digest: string): string => `${fingerprint}:${origin}:${digest}`;

@Injectable()
export class Layers {
  /** One revision of each layer, so that superseded blocklists do not pile up. */
  private readonly loaded = new LRUCache<string, Loaded>({ max: 10_000, maxSize: maxPackedCharacters });
  private readonly loads;

  constructor(
    private readonly database: Database,
    private readonly cache: SharedCache,
    private readonly documents: Documents,
    private readonly compiler: Compiler,
    telemetry: Telemetry,
  ) {
    this.loads = telemetry.meter.createCounter('gatehouse.policy.loads', {
      description: 'Policy layers loaded, by where they were found.',
    });
  }

  /** The organisation's layer and a fleet's own. */
  of(tenantId: string, heads: LayerHeads, fleet: string | null): Promise<(CompiledLayer | undefined)[]> {
    return Promise.all([
      this.get(tenantId, heads, null),
      fleet === null ? undefined : this.get(tenantId, heads, fleet),
    ]);
  }

  /** As `of`, for heads that may be superseded: those do not take the place in memory of the layers in force. */
  past(tenantId: string, heads: LayerHeads, fleet: string | null): Promise<(CompiledLayer | undefined)[]> {
    const load = async (origin: Origin) => {
      const head = heads.layers.get(origin);
      if (!head) return undefined;
      const known = this.loaded.get(`${tenantId}/${origin}`);
      return known?.digest === head.digest ? known.layer : unpack(await this.fetchPacked(tenantId, origin, head));
    };
    return Promise.all([load('org'), fleet === null ? undefined : load(originOf(fleet))]);
  }

  /** Undefined for a layer that has never been published. */
  private async get(tenantId: string, heads: LayerHeads, fleet: string | null): Promise<CompiledLayer | undefined> {
    const origin = originOf(fleet);
    const head = heads.layers.get(origin);
    if (!head) return undefined;
    const slot = `${tenantId}/${origin}`;
    const known = this.loaded.get(slot);
    if (known?.digest === head.digest) {
      this.loads.add(1, { from: 'memory' });
      return known.layer;
    }

    // Requests that arrive during the load share it. Its size is known only afterwards.
    const packed = this.fetchPacked(tenantId, origin, head);
    const entry = { digest: head.digest, layer: packed.then(unpack) };
    this.loaded.set(slot, entry, { size: 1 });
    try {
      const layer = await entry.layer;
      const { length } = await packed;
      if (this.loaded.peek(slot) === entry) this.loaded.set(slot, { ...entry }, { size: length });
      return layer;
    } catch (error) {
      if (this.loaded.peek(slot) === entry) this.loaded.delete(slot);
      throw error;
    }
  }

  /** The layers around a draft, as they will be. None that `drafts` replace is loaded, so a broken layer can be replaced. */
  async around(
    tenantId: string,
    { heads, fleets }: PolicyState,
    replaced: string | null,
    drafts: readonly CompiledLayer[],
  ): Promise<TenantLayers> {
    const coming = async (fleet: string | null) =>
      drafts.find(({ origin }) => origin === originOf(fleet)) ?? this.get(tenantId, heads, fleet);
    if (replaced !== null) return { org: await coming(null), fleets: new Map() };
    const layers = new Map<string, CompiledLayer | undefined>();
    for (const fleet of fleets.keys()) layers.set(fleet, await coming(fleet));
    return { fleets: layers };
  }

  /** Spares every replica the compiling that a publication has just done. */
  remember(tenantId: string, digest: string, layer: CompiledLayer, packed: string): void {
    this.loaded.set(`${tenantId}/${layer.origin}`, { digest, layer: Promise.resolve(layer) }, { size: packed.length });
    this.cache.put('policy', tenantId, cacheKey(layer.origin, digest), packed);
  }

  private async fetchPacked(tenantId: string, origin: Origin, { revision, digest }: LayerHead): Promise<string> {
    const cached = await this.cache.get('policy', tenantId, cacheKey(origin, digest));
    this.loads.add(1, { from: cached === undefined ? 'log' : 'redis' });
    if (cached !== undefined) return cached;
    const { document } = await this.database.tenant(tenantId, (db) => findRevision(db, revision));
    const packed = await this.compiler.run(tenantId, 'load', origin, await this.documents.read(tenantId, document));
    this.cache.put('policy', tenantId, cacheKey(origin, digest), packed);
    return packed;
  }
}
