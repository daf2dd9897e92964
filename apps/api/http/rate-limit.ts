/** Token buckets, each holding one second's worth. They are kept by each replica, so they need no Redis. */
import { LRUCache } from 'lru-cache';
import { Refusal } from '#contract';

export class RateLimit {
  private readonly buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 20_000 });

  constructor(
    private readonly subject: string,
    private readonly perSecond: number,
  ) {}

  take(id: string, now = performance.now()): void {
    let bucket = this.buckets.get(id);
    if (!bucket) this.buckets.set(id, (bucket = { tokens: this.perSecond, at: now }));
    bucket.tokens = Math.min(this.perSecond, bucket.tokens + ((now - bucket.at) / 1000) * this.perSecond);
    bucket.at = now;
    if (bucket.tokens < 1) {
      throw new Refusal('too-many-requests', `This ${this.subject} may make ${this.perSecond} requests a second.`, {
        retry_after: 1,
      });
    }
    bucket.tokens--;
  }
}
