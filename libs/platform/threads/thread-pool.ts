/** Threads at which tenants take turns. They start when they are needed, and an idle one does not keep the process alive. */
import type { ResourceLimits } from 'node:worker_threads';
import pLimit, { type LimitFunction } from 'p-limit';
import { Tinypool } from 'tinypool';
import { Refusal } from '#contract';
import { TenantLimit } from '../concurrency/tenant-limit.js';
import type { Reply } from './thread.js';

export interface ThreadPoolOptions {
  /** It exports `perform(task)`, which the threads call. */
  readonly module: URL;
  readonly threads: number;
  readonly resourceLimits: ResourceLimits;
  /** Milliseconds for which an idle thread is kept. */
  readonly idleTimeout: number;
  /** A thread whose heap has more bytes than this after a task is ended at once, which frees them. */
  readonly maxIdleHeap?: number;
  /** How much of one tenant's work may wait; more is refused at once. */
  readonly backlog?: { readonly characters: number; readonly tasks: number };
}

const filename = new URL('thread.js', import.meta.url);

export class ThreadPool<Task> {
  private readonly pool: Tinypool;
  /** Each tenant has one task running or next in line at a time, which is what makes the turns fair. */
  private readonly tenants: TenantLimit;
  /** Tasks wait here, because Tinypool starts no new thread for those in its own queue when a thread dies. */
  private readonly threads: LimitFunction;
  private startFailure: unknown;

  constructor(private readonly options: ThreadPoolOptions) {
    const { threads, resourceLimits, idleTimeout, maxIdleHeap, backlog } = options;
    this.tenants = new TenantLimit(1, Infinity, backlog?.characters);
    this.threads = pLimit(threads);
    this.pool = new Tinypool({
      minThreads: 0,
      maxThreads: threads,
      resourceLimits,
      idleTimeout,
      maxMemoryLimitBeforeRecycle: maxIdleHeap,
      // A thread that is blocked in Atomics.wait collects no garbage.
      useAtomics: false,
    });
    // A thread has failed to start. Tinypool would leave its task waiting, and can only cancel it without a reason.
    this.pool.on('error', (error) => {
      this.startFailure = error;
      this.pool.cancelPendingTasks();
    });
  }

  /** `task` is called when its turn comes. `isColdStart` says that no thread is left from earlier tasks. */
  run<Result>(tenantId: string, characters: number, task: (isColdStart: boolean) => Task): Promise<Result> {
    const { backlog } = this.options;
    const weight = backlog && Math.max(characters, backlog.characters / backlog.tasks);
    const send = () => this.send<Result>(task(this.pool.threads.length === 0));
    return this.tenants.run(tenantId, () => this.threads(send), weight);
  }

  /** Tasks that are running fail. */
  close(): Promise<void> {
    return this.pool.destroy();
  }

  private async send<Result>(task: Task): Promise<Result> {
    const message = { module: this.options.module.href, task };
    const reply: Reply<Result> = await this.pool.run(message, { filename }).catch(async (error: unknown) => {
      // What the failure left in the thread is unknown.
      await this.pool.recycleWorkers();
      throw error instanceof Error && error.name === 'CancelError' ? this.startFailure : error;
    });
    if ('result' in reply) return reply.result;
    throw new Refusal(reply.refusal.kind, reply.refusal.message, reply.refusal.members);
  }
}
