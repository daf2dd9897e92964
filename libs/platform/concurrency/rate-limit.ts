/** Token buckets. Each replica keeps its own, so they need no Redis. */
import { LRUCache } from 'lru-cache';
import { Refusal } from '#contract';
import { primary } from '../processes/primary-link.js';
import { SharedSpending } from './shared-spending.js';

/** A bucket starts with `max` tokens. It can be overdrawn, but what is taken below `min` is forgiven. */
interface Size {
  readonly max: number;
  readonly min: number;
  readonly perSecond: number;
}

class Bucket {
  level: number;

  constructor(
    private readonly id: string,
    private readonly size: Size,
    private at: number,
    private readonly shared?: SharedSpending,
  ) {
    this.level = size.max;
  }

  get tokens(): number {
    return this.level;
  }

  set tokens(tokens: number) {
    // Other processes can have left it below `min`. That is not forgiven, or each process would add a burst of its own.
    const level = Math.max(tokens, Math.min(this.level, this.size.min));
    this.shared?.add(this.id, this.level - level);
    this.level = level;
  }

  refill(now: number): this {
    this.level = Math.min(this.size.max, this.level + ((now - this.at) / 1000) * this.size.perSecond);
    this.at = now;
    return this;
  }
}

export class TokenBuckets {
  private readonly buckets = new LRUCache<string, Bucket>({ max: 20_000 });
  private readonly shared?: SharedSpending;

  /** With a `name`, the processes of one replica share the buckets. */
  constructor(
    private readonly size: Size,
    name?: string,
    link = primary,
  ) {
    if (name && link)
      this.shared = new SharedSpending(link, name, size, (id, tokens) => (this.find(id).level -= tokens));
  }

  /** The bucket, refilled up to now, for the caller to take from. */
  of(id: string, now?: number): { tokens: number } {
    return this.find(id, now);
  }

  private find(id: string, now = performance.now()): Bucket {
    let bucket = this.buckets.get(id);
    if (!bucket) this.buckets.set(id, (bucket = new Bucket(id, this.size, now, this.shared)));
    return bucket.refill(now);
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
    this.buckets = new TokenBuckets({ max: perSecond, min: 1 - perSecond, perSecond }, `${perSecond} ${rule}`);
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
