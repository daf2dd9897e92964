/** Finds how the policy of its time scanned each write, loading each pair of layers once. */
import { effectivePolicy, mayLackContent, type PastDecision, type PastGuards } from '#policy';
import type { Database } from '#platform';
import type { Layers } from '../layers.js';
import { findLayerHeads, originOf } from '../repository.js';

export function pastGuardsOf(database: Database, layers: Layers, tenantId: string) {
  const byRevision = new Map<string, PastGuards>();
  const byLayers = new Map<string, PastGuards>();

  async function load({ fleet, policy_revision: revision }: PastDecision): Promise<PastGuards> {
    const heads = await database.tenant(tenantId, (db) => findLayerHeads(db, revision));
    const key = [null, fleet].map((layer) => heads.layers.get(originOf(layer))?.digest).join();
    const { scanning, redaction } =
      byLayers.get(key) ?? effectivePolicy(...(await layers.past(tenantId, heads, fleet))).spec.guards;
    byLayers.set(key, { scanning, redaction });
    return { scanning, redaction };
  }

  return async (past: PastDecision | null): Promise<PastGuards | undefined> => {
    if (!past || !mayLackContent(past)) return undefined;
    const key = `${past.policy_revision} ${past.fleet}`;
    if (!byRevision.has(key)) byRevision.set(key, await load(past));
    return byRevision.get(key);
  };
}
