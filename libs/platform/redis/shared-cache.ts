/** Costly results in Redis, under their kind and the digest of what they were made from: an entry can be missing, never stale. */
import type { Vault } from '../secrets/vault.js';
import type { RedisConnections } from './connections.js';

const lifetime = 7 * 24 * 3600;
const macLength = 64;

export class SharedCache {
  /** Without Redis there is one process, whose own memory is the cache. */
  constructor(
    private readonly vault: Vault,
    private readonly redis?: RedisConnections,
  ) {}

  /** An entry that was damaged, forged or moved from another key counts as missing. */
  async get(kind: string, tenantId: string, digest: string): Promise<string | undefined> {
    const entry = await this.redis?.client.get(this.key(kind, tenantId, digest)).catch(() => null);
    if (!entry) return undefined;
    const value = entry.slice(macLength);
    return entry.slice(0, macLength) === this.mac(kind, tenantId, digest, value) ? value : undefined;
  }

  put(kind: string, tenantId: string, digest: string, value: string): void {
    this.redis?.client
      .set(this.key(kind, tenantId, digest), this.mac(kind, tenantId, digest, value) + value, 'EX', lifetime)
      .catch((error: unknown) => this.redis?.report(error));
  }

  /** Removes a tenant's entries of every kind. Unlike the others, it fails while Redis is away. */
  async forget(tenantId: string): Promise<void> {
    for (const key of (await this.redis?.keysMatching(`*:${tenantId}:*`)) ?? []) await this.redis?.client.unlink(key);
  }

  private key(kind: string, tenantId: string, digest: string): string {
    return `${this.redis?.prefix}:${kind}:${tenantId}:${digest}`;
  }

  private mac(kind: string, tenantId: string, digest: string, value: string): string {
    return this.vault.keyedHash(`${kind}-cache`, tenantId, digest + value);
  }
}
