/** Watches what goes in and out of a service's job queue, so that a test can wait for the jobs instead of polling. */
import { setTimeout } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { OutboxJob, Store } from '#platform';
import { jobId } from '../../libs/platform/jobs/job.js';

const keyOf = (job: OutboxJob) => `${job.name}/${jobId(job)}`;

export class JobTracker {
  private readonly queued = new Map<string, OutboxJob>();
  /** Those that failed, and when each is to be tried again. */
  private readonly delayed = new Map<string, { job: OutboxJob; due: number }>();
  private running = 0;

  constructor(private readonly store: Store) {
    const { queue } = store;
    const [add, consume] = [queue.add.bind(queue), queue.consume.bind(queue)];
    queue.add = (jobs) => {
      for (const job of jobs) if (!this.delayed.has(keyOf(job))) this.queued.set(keyOf(job), job);
      add(jobs);
    };
    queue.consume = (consumer) =>
      consume({ ...consumer, process: (job, attempt) => this.track(job, () => consumer.process(job, attempt)) });
  }

  /** Whether a job is queued, running or due for a retry. */
  get isBusy() {
    return this.queued.size + this.running + this.dueRetries().length > 0;
  }

  async idle() {
    for (let turn = 1; this.isBusy; turn++) {
      for (const { job } of this.dueRetries()) await this.promote(job);
      // The queue ignores a job that is added while it is running.
      if (this.running === 0 && turn % 5 === 0) this.store.queue.add([...this.queued.values()]);
      await setTimeout(5);
    }
  }

  private dueRetries() {
    return [...this.delayed.values()].filter(({ due }) => due <= performance.now());
  }

  private async track(job: OutboxJob, process: () => Promise<number | undefined>) {
    const key = keyOf(job);
    this.queued.delete(key);
    this.delayed.delete(key);
    this.running++;
    const delay = await process();
    this.running--;
    if (delay !== undefined) {
      this.queued.delete(key);
      this.delayed.set(key, { job, due: performance.now() + delay });
    }
    return delay;
  }

  /** BullMQ waits out a delay inside Redis, whose clock does not move. */
  private async promote(job: OutboxJob) {
    const { redis } = this.store;
    if (!redis) return;
    const queue = new Queue(job.name, {
      connection: redis.client,
      prefix: redis.queuePrefix(job.name),
      skipMetasUpdate: true,
    });
    // It fails if the job is not yet delayed, or no longer, and the next turn looks again.
    await (await queue.getJob(jobId(job)))?.promote().catch(() => {});
    await queue.close();
  }
}
