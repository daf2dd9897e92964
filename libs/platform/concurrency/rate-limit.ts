/** Token buckets, each holding one second's worth. They are kept by each replica, so they need no Redis. */
import { LRUCache } from 'lru-cache';
import { Refusal } from '#contract';

export class RateLimit {
  private readonly buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 20_000 });

  /** `rule` is the refusal's sentence. */
  constructor(
    private readonly perSecond: number,
    private readonly rule: string,
  ) {}

  take(id: string, now = performance.now()): void {
    this.check(id, now).tokens--;
  }

  /** Refuses if the bucket is empty, and leaves it to the caller whether to take from it. */
  check(id: string, now = performance.now()): { tokens: number } {
    let bucket = this.buckets.get(id);
    if (!bucket) this.buckets.set(id, (bucket = { tokens: this.perSecond, at: now }));
    // Callers that checked at the same time can overdraw it. That is forgiven within a second.
    const left = Math.max(bucket.tokens, 1 - this.perSecond);
    bucket.tokens = Math.min(this.perSecond, left + ((now - bucket.at) / 1000) * this.perSecond);
    bucket.at = now;
    if (bucket.tokens < 1) throw new Refusal('too-many-requests', this.rule, { retry_after: 1 });
    return bucket;
  }
}
