/**
 * Makes the children of `serve --processes` draw on the same token buckets. Each keeps a whole copy, so no request waits for
 * another process, and tells the others what it has taken.
 */
import type { PrimaryLink } from '../processes/primary-link.js';

/** Milliseconds for which spending is gathered into one message. */
const gatherFor = 50;
/** Spending this part of a bucket is told at once. All the processes together leave this part of its rate untold, at most. */
const notable = 0.05;

export class SharedSpending {
  private taken = new Map<string, number>();
  private timer?: NodeJS.Timeout;
  private immediate?: NodeJS.Immediate;

  /** `limit` is the name by which the other processes know these buckets. */
  constructor(
    private readonly primary: PrimaryLink,
    private readonly limit: string,
    private readonly size: { readonly max: number; readonly perSecond: number },
    debit: (id: string, tokens: number) => void,
  ) {
    primary.on('spending', ({ limit, at, taken }) => {
      // A process that has stalled must not be charged for what has been refilled since.
      if (limit !== this.limit || Date.now() - at > (size.max / size.perSecond) * 1000) return;
      for (const [id, tokens] of taken) debit(id, tokens);
    });
  }

  add(id: string, tokens: number): void {
    const taken = (this.taken.get(id) ?? 0) + tokens;
    this.taken.set(id, taken);
    this.timer ??= setTimeout(() => this.tell(), gatherFor).unref();
    if (Math.abs(taken) >= this.size.max * notable) this.immediate ??= setImmediate(() => this.tell());
  }

  private tell(): void {
    // Most keys are far below their limit, and telling of those would cost every process work for every request.
    const least = (this.size.perSecond * (gatherFor / 1000) * notable) / this.primary.place.processes;
    const taken = [...this.taken].filter(([, tokens]) => Math.abs(tokens) >= least);
    clearTimeout(this.timer);
    clearImmediate(this.immediate);
    this.timer = this.immediate = undefined;
    this.taken = new Map();
    if (taken.length > 0) this.primary.send({ type: 'spending', limit: this.limit, at: Date.now(), taken });
  }
}
