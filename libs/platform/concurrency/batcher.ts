/** Whatever arrives under a key while its batch is running goes into the next; there is no timer. */
import { unavailable } from '../database/errors.js';

interface Waiter<Item, Result> {
  readonly item: Item;
  readonly weight: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

interface Queue<Item, Result> {
  readonly waiters: Waiter<Item, Result>[];
  weight: number;
  running: number;
  /** A batch is about to start. */
  starting: boolean;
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
  private readonly queues = new Map<string, Queue<Item, Result>>();

  /** `run` answers each item, in order; an `Error` fails that item alone. */
  constructor(
    private readonly limits: BatchLimits,
    private readonly run: (key: string, items: Item[]) => Promise<(Result | Error)[]>,
  ) {}

  submit(key: string, item: Item, weight = 1): Promise<Result> {
    let queue = this.queues.get(key);
    if (!queue) this.queues.set(key, (queue = { waiters: [], weight: 0, running: 0, starting: false }));
    else if (queue.weight + weight > this.limits.backlog)
      return Promise.reject(unavailable('Too many requests are waiting.'));
    queue.weight += weight;
    const { waiters } = queue;
    const result = new Promise<Result>((resolve, reject) => waiters.push({ item, weight, resolve, reject }));
    if (!queue.starting && this.mayStart(queue)) void this.drain(key, queue);
    return result;
  }

  private async drain(key: string, queue: Queue<Item, Result>): Promise<void> {
    // Items that are submitted in one burst of promise callbacks go together.
    queue.starting = true;
    await Promise.resolve();
    queue.starting = false;
    while (this.mayStart(queue)) {
      queue.running++;
      const batch = this.take(queue);
      const items = batch.map(({ item }) => item);
      try {
        const results = await this.run(key, items);
        results.forEach((result, index) =>
          result instanceof Error ? batch[index]?.reject(result) : batch[index]?.resolve(result),
        );
      } catch (error) {
        for (const waiter of batch) waiter.reject(error);
      }
      queue.running--;
    }
    if (queue.running === 0 && !queue.starting) this.queues.delete(key);
  }

  private mayStart({ waiters, running }: Queue<Item, Result>): boolean {
    const { overlap } = this.limits;
    if (running === 0) return waiters.length > 0;
    return overlap !== undefined && waiters.length >= overlap.waiting && running < overlap.batches;
  }

  private take(queue: Queue<Item, Result>): Waiter<Item, Result>[] {
    let count = 0;
    let weight = 0;
    for (const waiter of queue.waiters) {
      if (count > 0 && weight + waiter.weight > this.limits.batch) break;
      weight += waiter.weight;
      count++;
    }
    queue.weight -= weight;
    return queue.waiters.splice(0, count);
  }
}
