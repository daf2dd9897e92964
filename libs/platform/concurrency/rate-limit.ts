/** Token buckets. Each replica keeps its own, so they need no Redis. */
import { LRUCache } from 'lru-cache';
import { Refusal } from '#contract';

export class TokenBuckets {
  private readonly buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 20_000 });

  /** A bucket starts with `max` tokens. It can be overdrawn, but what is taken below `min` is forgiven. */
  constructor(private readonly size: { readonly max: number; readonly min: number; readonly perSecond: number }) {}

  /** The bucket, refilled up to now, for the caller to take from. */
  of(id: string, now = performance.now()): { tokens: number } {
    const { max, min, perSecond } = this.size;
    let bucket = this.buckets.get(id);
    if (!bucket) this.buckets.set(id, (bucket = { tokens: max, at: now }));
    bucket.tokens = Math.min(max, Math.max(bucket.tokens, min) + ((now - bucket.at) / 1000) * perSecond);
    bucket.at = now;
    return bucket;
  }
}

export class RateLimit {
  private readonly buckets: TokenBuckets;

  /** `rule` is the refusal's sentence. */
  constructor(
    perSecond: number,
    private readonly rule: string,
  ) {
    // Callers that checked at the same time can overdraw a bucket. That is forgiven within a second.
    this.buckets = new TokenBuckets({ max: perSecond, min: 1 - perSecond, perSecond });
  }

  take(id: string, now?: number): void {
    this.check(id, now).tokens--;
  }

  /** Refuses if the bucket is empty, and leaves it to the caller whether to take from it. */
  check(id: string, now?: number): { tokens: number } {
    const bucket = this.buckets.of(id, now);
    if (bucket.tokens < 1) throw new Refusal('too-many-requests', this.rule, { retry_after: 1 });
    return bucket;
  }
}
