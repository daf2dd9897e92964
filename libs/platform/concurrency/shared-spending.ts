/**
 * Makes the children of `serve --processes` draw on the same token buckets. Each keeps a whole copy, so no request waits for
 * another process, and tells the others what it has taken.
 */
import type { SupervisorLink } from '../processes/supervisor-link.js';

/** Milliseconds for which spending is gathered into one message. */
const gatherFor = 50;
/** Spending this part of a bucket is sent at once. All the processes together leave this part of its rate unsent, at most. */
const tolerance = 0.05;

export class SharedSpending {
  private readonly taken = new Map<string, number>();
  private readonly urgent = new Set<string>();
  private isGathering = false;

  /** `limit` is the name by which the other processes know these buckets. */
  constructor(
    private readonly supervisor: SupervisorLink,
    private readonly limit: string,
    private readonly size: { readonly max: number; readonly perSecond: number },
    debit: (id: string, tokens: number) => void,
  ) {
    supervisor.on('spending', ({ limit, at, taken }) => {
      // A process that has stalled must not be charged for what has been refilled since.
      if (limit !== this.limit || Date.now() - at > (size.max / size.perSecond) * 1000) return;
      for (const [id, tokens] of taken) debit(id, tokens);
    });
  }

  add(id: string, tokens: number): void {
    const taken = (this.taken.get(id) ?? 0) + tokens;
    this.taken.set(id, taken);
    if (!this.isGathering) setTimeout(() => this.flushAll(), gatherFor).unref();
    this.isGathering = true;
    if (Math.abs(taken) < this.size.max * tolerance) return;
    if (this.urgent.size === 0) setImmediate(() => this.flushUrgent());
    this.urgent.add(id);
  }

  /** The other buckets go on gathering: what they have so far would be too little to send. */
  private flushUrgent(): void {
    this.send([...this.urgent].map((id) => [id, this.taken.get(id) ?? 0]));
    for (const id of this.urgent) this.taken.delete(id);
    this.urgent.clear();
  }

  private flushAll(): void {
    this.isGathering = false;
    // Most keys are far below their limit, and sending those would cost every process work for every request.
    const least = (this.size.perSecond * (gatherFor / 1000) * tolerance) / this.supervisor.child.processes;
    this.send([...this.taken].filter(([, tokens]) => Math.abs(tokens) >= least));
    this.taken.clear();
    this.urgent.clear();
  }

  private send(taken: [id: string, tokens: number][]): void {
    if (taken.length > 0) this.supervisor.send({ type: 'spending', limit: this.limit, at: Date.now(), taken });
  }
}
