/** Keeps an endpoint that hangs from filling a worker's slots, while other channels' approvals run out of time. */
import { LRUCache } from 'lru-cache';

/** Milliseconds. */
const slowFrom = 2000;
const slotsWhileSlow = 2;

export class SlowChannels {
  private readonly slow = new LRUCache<string, true>({ max: 10_000 });
  private readonly running = new Map<string, number>();

  /** A channel is slow from one slow delivery until a quick one. */
  isFull(channelId: string): boolean {
    return this.slow.has(channelId) && (this.running.get(channelId) ?? 0) >= slotsWhileSlow;
  }

  async watch<T>(channelId: string, delivery: () => Promise<T>): Promise<T> {
    const started = Date.now();
    this.count(channelId, 1);
    try {
      return await delivery();
    } finally {
      this.count(channelId, -1);
      if (Date.now() - started >= slowFrom) this.slow.set(channelId, true);
      else this.slow.delete(channelId);
    }
  }

  private count(channelId: string, change: number): void {
    const running = (this.running.get(channelId) ?? 0) + change;
    if (running === 0) this.running.delete(channelId);
    else this.running.set(channelId, running);
  }
}
