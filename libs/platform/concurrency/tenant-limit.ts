/** Bounds how much of one tenant's work runs at once. The rest waits here, holding no connection or thread. */
import pLimit, { type LimitFunction } from 'p-limit';
import { unavailable } from '../database/errors.js';

export class TenantLimit {
  private readonly tenants = new Map<string, { readonly limit: LimitFunction; users: number; waiting: number }>();

  constructor(
    private readonly concurrency: number,
    /** Work that has waited this many milliseconds when its turn comes is refused instead. */
    private readonly maxWait: number,
    /** The most weight that may wait for one tenant; more is refused at once. */
    private readonly backlog = Infinity,
  ) {}

  async run<T>(tenantId: string, work: () => Promise<T>, weight = 1): Promise<T> {
    const queue = this.tenants.get(tenantId) ?? { limit: pLimit(this.concurrency), users: 0, waiting: 0 };
    if (queue.users > 0 && queue.waiting + weight > this.backlog) throw unavailable('Too many requests are waiting.');
    this.tenants.set(tenantId, queue);
    queue.users++;
    queue.waiting += weight;
    const deadline = performance.now() + this.maxWait;
    try {
      return await queue.limit(() => {
        queue.waiting -= weight;
        if (performance.now() > deadline) throw unavailable("Too many of this tenant's requests are waiting.");
        return work();
      });
    } finally {
      if (--queue.users === 0) this.tenants.delete(tenantId);
    }
  }
}
