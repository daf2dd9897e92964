/** Token buckets. Each replica keeps its own, so they need no Redis. */
import { LRUCache } from 'lru-cache';
import { Refusal } from '#contract';
import { supervisor } from '../processes/supervisor-link.js';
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
    link = supervisor,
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
  private readonly rule: (perSecond: number) => string;

  /** `rule` is the refusal's sentence, or makes it from the rate. */
  constructor(
    private readonly perSecond: number,
    rule: string | ((perSecond: number) => string),
  ) {
    this.rule = typeof rule === 'string' ? () => rule : rule;
    // Callers that checked at the same time can overdraw a bucket. That is forgiven within a second.
    this.buckets = new TokenBuckets(
      { max: perSecond, min: 1 - perSecond, perSecond },
      `${perSecond} ${this.rule(perSecond)}`,
    );
  }

  take(id: string, now?: number): void {
    this.takeAt(id, this.perSecond, now);
  }

  /** For an id that may have a rate of its own. The buckets have one size, so at a lower rate each request takes more. */
  takeAt(id: string, rate = this.perSecond, now?: number): void {
    const [bucket, cost] = [this.buckets.of(id, now), this.perSecond / rate];
    // Rounding must not cost a full bucket its last request.
    if (bucket.tokens < cost * (1 - 1e-6)) throw this.refusal(rate, cost - bucket.tokens);
    bucket.tokens -= cost;
  }

  /** Refuses if the bucket is empty, and leaves it to the caller whether to take from it. */
  check(id: string, now?: number): { tokens: number } {
    const bucket = this.buckets.of(id, now);
    if (bucket.tokens < 1) throw this.refusal(this.perSecond, 1 - bucket.tokens);
    return bucket;
  }

  /** More than a second's tokens are missing only after a burst has passed in several processes. */
  private refusal(rate: number, missing: number): Refusal {
    const seconds = Math.max(1, Math.ceil(missing / this.perSecond - 1e-3));
    return new Refusal('too-many-requests', this.rule(rate), { retry_after: seconds });
  }
}
