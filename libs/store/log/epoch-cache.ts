/** Remembers what was loaded at a tenant's epoch. It is good for that epoch and any before, and never for a later one. */
import { LRUCache } from 'lru-cache';

export class EpochCache<Value> {
  private readonly entries: LRUCache<string, { epoch: number; value: Promise<Value> }>;

  constructor(max: number) {
    this.entries = new LRUCache({ max });
  }

  /** Whatever was loaded last, for a caller whose commit is fenced. */
  peek(key: string): Promise<Value> | undefined {
    return this.entries.get(key)?.value;
  }

  /** `epoch` must have been read before this call. Callers share one load, and a failure is not kept. */
  get(key: string, epoch: number, load: () => Promise<Value>): Promise<Value> {
    const known = this.entries.get(key);
    if (known && known.epoch >= epoch) return known.value;
    const entry = { epoch, value: load() };
    this.entries.set(key, entry);
    entry.value.catch(() => this.entries.peek(key) === entry && this.entries.delete(key));
    return entry.value;
  }
}
