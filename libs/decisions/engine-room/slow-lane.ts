/** One thread, at which tenants take turns. It starts when it is needed and ends when it is idle. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import type { PolicySpec } from '#engine';
import { Batcher } from '#store';
import type { Input, Output, TaskName } from './tasks.js';
import type { Errand } from './thread.js';

export interface Timed<Result> {
  readonly output: Result;
  /** Milliseconds of work, without the wait. */
  readonly took: number;
}

/** In characters. A small request counts for `leastSize`, so that their number is bounded too. */
const backlog = 32 << 20;
const leastSize = 32 << 10;
const idleFor = 30_000;

export class SlowLane {
  /** Each tenant has one task in the line at a time, which is what makes the turns fair. */
  private readonly tenants = new Batcher<() => Promise<unknown>, unknown>({ batch: 0, backlog }, (_, work) =>
    Promise.all(work.map((each) => this.inLine(each))),
  );
  private readonly held = new LRUCache<PolicySpec, number>({ max: 8 });
  private line: Promise<unknown> = Promise.resolve();
  private worker: Worker | undefined;
  private idle: NodeJS.Timeout | undefined;
  private policyIds = 0;

  run<Name extends TaskName>(tenantId: string, spec: PolicySpec, name: Name, input: Input<Name>, size: number) {
    return this.tenants.submit(tenantId, () => this.send(spec, name, input), Math.max(size, leastSize)) as Promise<
      Timed<Output<Name>>
    >;
  }

  private inLine(work: () => Promise<unknown>): Promise<unknown> {
    const done = this.line.then(work);
    this.line = done.catch(() => {});
    return done;
  }

  private async send(spec: PolicySpec, name: TaskName, input: unknown): Promise<unknown> {
    clearTimeout(this.idle);
    const worker = (this.worker ??= new Worker(new URL('thread.js', import.meta.url), {
      resourceLimits: { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 16, stackSizeMb: 4 },
    }));
    const known = this.held.get(spec);
    const policyId = known ?? ++this.policyIds;
    this.held.set(spec, policyId);
    try {
      worker.postMessage({
        name,
        input,
        policyId,
        policy: known ? undefined : shippable(spec),
        keep: [...this.held.values()],
      } satisfies Errand);
      const [timed] = await once(worker, 'message');
      this.idle = setTimeout(() => this.stop(), idleFor).unref();
      return timed;
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
    this.held.clear();
  }
}

function shippable(spec: PolicySpec): Errand['policy'] {
  const { blocklists } = spec.guards;
  const guards = { ...spec.guards, blocklists: blocklists.map((list) => ({ ...list, rules: [] })) };
  return { spec: { ...spec, guards }, rules: blocklists.map(({ rules }) => rules.join('\n')) };
}
