/** Bounds how much of one tenant's work runs at once. The rest waits here, holding no connection. */
import pLimit, { type LimitFunction } from 'p-limit';
import { unavailable } from '../database/errors.js';

export class TenantLimit {
  private readonly tenants = new Map<string, { readonly limit: LimitFunction; users: number }>();

  /** Work that has waited `maxWait` milliseconds when its turn comes is refused instead. */
  constructor(
    private readonly concurrency: number,
    private readonly maxWait: number,
  ) {}

  async run<T>(tenantId: string, work: () => Promise<T>): Promise<T> {
    const queue = this.tenants.get(tenantId) ?? { limit: pLimit(this.concurrency), users: 0 };
    this.tenants.set(tenantId, queue);
    queue.users++;
    const deadline = performance.now() + this.maxWait;
    try {
      return await queue.limit(() => {
        if (performance.now() > deadline) throw unavailable("Too many of this tenant's requests are waiting.");
        return work();
      });
    } finally {
      if (--queue.users === 0) this.tenants.delete(tenantId);
    }
  }
}
