/** Remembers what was loaded at a tenant's epoch, for that epoch alone. */
import { LRUCache } from 'lru-cache';
import type { Database, Db } from '../database/database.js';
import { readHead } from './reading.js';

/**
 * A random value that a publication, a freeze or the end of a pairing replaces. Epochs are equal or not, never earlier or
 * later: a failover can lose the newest, and the next change must not be mistaken for it.
 */
export type Epoch = string;

export class EpochCache<Value> {
  private readonly entries: LRUCache<string, Promise<Value>>;

  constructor(
    private readonly database: Database,
    max: number,
  ) {
    this.entries = new LRUCache({ max });
  }

  /** `epoch` must have been read before this call. Callers share one load, and a failure is not kept. */
  get(tenantId: string, epoch: Epoch, name: string, load: (db: Db) => Promise<Value>): Promise<Value> {
    const key = `${tenantId}/${epoch}/${name}`;
    const known = this.entries.get(key);
    if (known) return known;
    const loading = this.database.tenant(tenantId, async (db) => {
      const value = await load(db);
      // It may be newer than `epoch`, to which a failover could return.
      if ((await readHead(db)).epoch !== epoch) this.entries.delete(key);
      return value;
    });
    this.entries.set(key, loading);
    loading.catch(() => this.entries.delete(key));
    return loading;
  }
}
