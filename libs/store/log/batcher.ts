/** Whatever arrives under a key while its batch is running goes into the next; there is no timer. */
import { Refusal } from '#contract';

interface Waiter<Item, Result> {
  readonly item: Item;
  readonly weight: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

interface Line<Item, Result> {
  readonly waiters: Waiter<Item, Result>[];
  weight: number;
  running: number;
}

export interface BatchLimits {
  /** The most weight in one batch, although an item heavier than this still goes alone. */
  readonly batch: number;
  /** The most weight that may wait under one key; more is refused at once. */
  readonly backlog: number;
  /** Once `waiting` items wait, they start beside the running batches, up to `batches` in all. By default there is one. */
  readonly overlap?: { readonly waiting: number; readonly batches: number };
}

export class Batcher<Item, Result> {
  private readonly lines = new Map<string, Line<Item, Result>>();

  /** `run` answers each item, in order; an `Error` fails that item alone. */
  constructor(
    private readonly limits: BatchLimits,
    private readonly run: (key: string, items: Item[]) => Promise<(Result | Error)[]>,
  ) {}

  submit(key: string, item: Item, weight = 1): Promise<Result> {
    return new Promise((resolve, reject) => {
      const waiter = { item, weight, resolve, reject };
      const line = this.lines.get(key);
      if (!line) {
        void this.drain(key, { waiters: [waiter], weight, running: 0 });
      } else if (line.weight + weight > this.limits.backlog) {
        reject(
          new Refusal('unavailable', "Too many of this tenant's requests are waiting. Try again shortly.", {
            retry_after: 1,
          }),
        );
      } else {
        line.waiters.push(waiter);
        line.weight += weight;
        const { overlap } = this.limits;
        if (overlap && line.waiters.length >= overlap.waiting && line.running < overlap.batches)
          void this.drain(key, line);
      }
    });
  }

  private async drain(key: string, line: Line<Item, Result>): Promise<void> {
    this.lines.set(key, line);
    line.running++;
    do {
      const batch = this.take(line);
      try {
        const results = await this.run(
          key,
          batch.map(({ item }) => item),
        );
        results.forEach((result, index) =>
          result instanceof Error ? batch[index]?.reject(result) : batch[index]?.resolve(result),
        );
      } catch (error) {
        for (const waiter of batch) waiter.reject(error);
      }
    } while (line.waiters.length > 0);
    if (--line.running === 0) this.lines.delete(key);
  }

  private take(line: Line<Item, Result>): Waiter<Item, Result>[] {
    let count = 0;
    let weight = 0;
    for (const waiter of line.waiters) {
      if (count > 0 && weight + waiter.weight > this.limits.batch) break;
      weight += waiter.weight;
      count++;
    }
    line.weight -= weight;
    return line.waiters.splice(0, count);
  }
}
