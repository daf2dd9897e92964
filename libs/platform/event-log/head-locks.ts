/** Waits for a tenant's head that stays locked, as during a rebuild, without holding the connections that others need. */
import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database, timeouts } from '../database/database.js';
import { isLockTimeout, unavailable } from '../database/errors.js';

const pollEvery = 100;
/** A head that many replicas take in turn may never be seen free, so after this many polls the waiters queue for it again. */
const mostPolls = 10;

@Injectable()
export class HeadLocks {
  /** All of a tenant's waiters share one poll. */
  private readonly polls = new Map<string, Promise<void>>();

  constructor(private readonly database: Database) {}

  /** Repeats `attempt`, which waits in Postgres only briefly, until it gets the lock or the time `since` it was asked is up. */
  async retry<T>(tenantId: string, since: number, attempt: () => Promise<T>): Promise<T> {
    for (;;) {
      await this.polls.get(tenantId);
      if (performance.now() - since > timeouts.usual)
        throw unavailable("This tenant's log is locked by other work, such as a rebuild, so nothing was recorded.");
      try {
        return await attempt();
      } catch (error) {
        if (!isLockTimeout(error)) throw error;
      }
      if (!this.polls.has(tenantId))
        this.polls.set(
          tenantId,
          this.poll(tenantId).finally(() => this.polls.delete(tenantId)),
        );
    }
  }

  private async poll(tenantId: string): Promise<void> {
    for (let polls = 0; polls < mostPolls; polls++) {
      await setTimeout(pollEvery);
      const free = await this.database.tenant(tenantId, (db) =>
        db.selectFrom('heads').select('seq').forUpdate().skipLocked().executeTakeFirst(),
      );
      if (free) return;
    }
  }
}
