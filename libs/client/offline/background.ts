/** Decides when to sync, so that no decision waits for it. */
import type { Transport } from '../transport.js';
import { Lease } from './lease.js';
import { isUnexpired, isWithin, OfflineStore } from './store.js';
import type { OfflineOptions, OfflineTerms } from './terms.js';

/** After a sync has failed for another cause than an outage. */
const pauseAfterFailure = 30_000;

/** By folder, since a program may make a client for each request. */
const refreshTimers = new Set<string>();
const warnedOf = new Set<string>();

export class Background {
  private readonly store;

  constructor(
    private readonly terms: OfflineTerms,
    private readonly server: Transport,
    private readonly syncElsewhere: OfflineOptions['syncElsewhere'],
  ) {
    this.store = new OfflineStore(terms.folder);
  }

  /** Unless one is under way. */
  startSync(): void {
    const lease = new Lease(this.store);
    if (lease.isTaken || isWithin(pauseAfterFailure, this.store.read('failed'))) return;
    lease.take(process.pid);
    if (this.syncElsewhere) return lease.take(this.syncElsewhere(this.terms) ?? process.pid);
    import('./offline-sync.js')
      .then(({ keepSyncing }) => keepSyncing(this.terms, this.server, false))
      .then(() => this.scheduleRefresh())
      .catch((error: unknown) => this.warn(error));
  }

  /** So that the bundle of a program that asks nothing for a while stays fresh too. */
  scheduleRefresh(): void {
    const { folder } = this.store;
    const held = !refreshTimers.has(folder) && this.store.held();
    if (!held || !isUnexpired(held)) return;
    const refresh = () => {
      refreshTimers.delete(folder);
      if (Date.now() >= (this.store.held()?.refresh_at ?? Infinity)) this.startSync();
      this.scheduleRefresh();
    };
    refreshTimers.add(folder);
    setTimeout(() => this.quietly(refresh), Math.max(held.refresh_at - Date.now(), 1000)).unref();
  }

  /** A server that can be reached is asked and obeyed, whatever becomes of the preparations for an outage. */
  quietly<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.warn(error);
      return undefined;
    }
  }

  private warn(error: unknown): void {
    const { folder } = this.store;
    if (warnedOf.has(folder)) return;
    warnedOf.add(folder);
    process.emitWarning(`Gatehouse cannot prepare for an outage in ${folder}: ${(error as Error).message}`);
  }
}
