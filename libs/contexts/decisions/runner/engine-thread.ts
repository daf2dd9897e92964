/** One thread, at which tenants take turns. It starts when it is needed and ends when it is idle. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { Refusal } from '#contract';
import type { PolicySpec } from '#engine';
import { Batcher } from '#platform';
import { PolicySender } from './policy-transfer.js';
import type { Input, Output, TaskName, Timed } from './tasks.js';
import type { Errand, Reply } from './thread-task.js';

/** In characters. A small request counts for `leastSize`, so that their number is bounded too. */
const backlog = 32 << 20;
const leastSize = 32 << 10;
const idleFor = 30_000;

export class SlowLane {
  /** Each tenant has one task waiting for the thread at a time, which is what makes the turns fair. */
  private readonly tenants = new Batcher<() => Promise<Reply>, Reply>({ batch: 0, backlog }, (_, work) =>
    Promise.all(work.map((each) => this.turns(each))),
  );
  private readonly turns = pLimit(1);
  private thread: { readonly worker: Worker; readonly policies: PolicySender } | undefined;
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly effort: number) {}

  /** Undefined if the task takes more than this lane's effort. */
  async run<Name extends TaskName>(
    tenantId: string,
    spec: PolicySpec,
    name: Name,
    input: Input<Name>,
    size: number,
  ): Promise<Timed<Output<Name>> | undefined> {
    const send = () => this.send(spec, name, input);
    const reply = (await this.tenants.submit(tenantId, send, Math.max(size, leastSize))) as Reply<Name>;
    if ('timed' in reply) return reply.timed;
    throw new Refusal(reply.refusal.kind, reply.refusal.message, reply.refusal.members);
  }

  stop(): void {
    void this.thread?.worker.terminate();
    this.thread = undefined;
  }

  private async send(spec: PolicySpec, name: TaskName, input: Errand['input']): Promise<Reply> {
    clearTimeout(this.idle);
    const { worker, policies } = (this.thread ??= {
      worker: new Worker(new URL('thread.js', import.meta.url), {
        resourceLimits: { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 16, stackSizeMb: 4 },
      }),
      policies: new PolicySender(),
    });
    try {
      worker.postMessage({ name, input, effort: this.effort, policy: policies.ship(spec) } satisfies Errand);
      const [reply] = await once(worker, 'message');
      this.idle = setTimeout(() => this.stop(), idleFor).unref();
      return reply;
    } catch (error) {
      this.stop();
      throw error;
    }
  }
}
