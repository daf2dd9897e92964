/** Compiled policies in Redis, under the digest of what they were compiled from: an entry can be missing, never stale. */
import type { Vault } from '../secrets/vault.js';
import type { RedisConnections } from './connections.js';

const lifetime = 7 * 24 * 3600;
const macLength = 64;

export class PolicyCache {
  /** Without Redis there is one process, whose own memory is the cache. */
  constructor(
    private readonly vault: Vault,
    private readonly redis?: RedisConnections,
  ) {}

  /** An entry that was damaged, forged or moved from another key counts as missing. */
  async get(tenantId: string, digest: string): Promise<string | undefined> {
    const entry = await this.redis?.client.get(this.key(tenantId, digest)).catch(() => null);
    if (!entry) return undefined;
    const compiled = entry.slice(macLength);
    return entry.slice(0, macLength) === this.mac(tenantId, digest, compiled) ? compiled : undefined;
  }

  put(tenantId: string, digest: string, compiled: string): void {
    this.redis?.client
      .set(this.key(tenantId, digest), this.mac(tenantId, digest, compiled) + compiled, 'EX', lifetime)
      .catch((error: unknown) => this.redis?.report(error));
  }

  private key(tenantId: string, digest: string): string {
    return `${this.redis?.prefix}:policy:${tenantId}:${digest}`;
  }

  private mac(tenantId: string, digest: string, compiled: string): string {
    return this.vault.keyedHash('policy-cache', tenantId, digest + compiled);
  }
}
