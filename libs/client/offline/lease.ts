/** Keeps every hook from starting a sync of its own. Two at once do no harm, so the last to take it has it. */
import { isWithin, type OfflineStore } from './store.js';

/** A process's id may be used again, so a lease also ends unless it is renewed. Longer than any one request. */
const lasts = 150_000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export class Lease {
  constructor(private readonly store: OfflineStore) {}

  get isTaken(): boolean {
    const lease = this.store.read('syncing');
    return lease !== undefined && isWithin(lasts, lease) && isRunning(lease.pid);
  }

  get isOwn(): boolean {
    return this.store.read('syncing')?.pid === process.pid;
  }

  take(pid: number): void {
    this.store.write('syncing', { pid, at: Date.now() });
  }

  release(): void {
    if (this.isOwn) this.store.remove('syncing');
  }
}
