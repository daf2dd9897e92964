/** The production job queue: one BullMQ queue for each kind of job, so that a slow kind holds up no other. */
import { setTimeout } from 'node:timers/promises';
import { Queue, Worker } from 'bullmq';
import type { RedisClient } from '../redis/clients.js';
import type { RedisConnections } from '../redis/connections.js';
import { jobId, JobQueue, type Consumer, type OutboxJob } from './job.js';

/** The consumer decides whether a job is tried again, and when. */
const jobOptions = { attempts: 1000, backoff: { type: 'custom' }, removeOnComplete: true, removeOnFail: true };

/** A dead worker's job is taken over within about this many milliseconds. */
const lockDuration = 10_000;

/** Seconds by which workers' clocks may differ. */
const clockSkew = 600;

/** It has no cause: the runner has logged that, and BullMQ would keep its text in Redis, unmasked. */
class Retry extends Error {
  constructor(readonly delay: number) {
    super('failed');
  }
}

/** The keys and the jobs' ids are the same in every version, so that workers of two versions never both take a job. */
export class BullQueue extends JobQueue {
  private readonly queues = new Map<string, Queue<OutboxJob>>();
  private readonly workers: Worker<OutboxJob>[] = [];
  /** Unlike the shared client, it waits through an outage, as BullMQ's workers need. */
  private workerClient: RedisClient | undefined;

  constructor(private readonly redis: RedisConnections) {
    super();
  }

  add(jobs: readonly OutboxJob[]): void {
    if (!this.redis.isConnected) return;
    for (const job of jobs) {
      this.queue(job.name)
        .add(job.name, job, { ...jobOptions, jobId: jobId(job) })
        .catch((error: unknown) => this.redis.report(error));
    }
  }

  consume(consumer: Consumer): void {
    const { name, concurrency } = consumer;
    const worker = new Worker<OutboxJob>(
      name,
      async ({ data, attemptsMade }) => {
        const delay = await this.process(consumer, data, attemptsMade + 1);
        if (delay !== undefined) throw new Retry(delay);
      },
      {
        connection: (this.workerClient ??= this.redis.connect('wait')),
        prefix: this.redis.queuePrefix(name),
        concurrency,
        lockDuration,
        stalledInterval: lockDuration / 2,
        // After a lost connection. The default of 15 seconds would outlast most failovers, and the job's lock.
        runRetryDelay: 1000,
        settings: { backoffStrategy: (_attempts, _type, error) => (error instanceof Retry ? error.delay : 0) },
      },
    );
    worker.on('error', (error) => this.redis.report(error));
    this.workers.push(worker);
  }

  async claim(round: number, seconds: number): Promise<boolean> {
    const key = `${this.redis.prefix}:schedule:${round}`;
    return (await this.redis.client.set(key, '1', 'EX', seconds + clockSkew, 'NX')) === 'OK';
  }

  async dropRetries(tenantId: string, names: readonly string[]): Promise<void> {
    for (const queue of names.map((name) => this.queue(name)))
      for (const id of await queue.getRanges(['delayed'], 0, -1))
        if (id.startsWith(`${tenantId}/`)) await queue.remove(id);
  }

  async close(): Promise<void> {
    const closing = Promise.allSettled([...this.workers, ...this.queues.values()].map((each) => each.close()));
    await Promise.allSettled(this.running);
    // Closing waits for Redis, which may be gone.
    await Promise.race([closing, setTimeout(1000, undefined, { ref: false })]);
  }

  private queue(name: string): Queue<OutboxJob> {
    let queue = this.queues.get(name);
    if (!queue) {
      const options = {
        connection: this.redis.client,
        prefix: this.redis.queuePrefix(name),
        skipVersionCheck: true,
        streams: { events: { maxLen: 100 } },
      };
      queue = new Queue<OutboxJob>(name, options).on('error', (error) => this.redis.report(error));
      this.queues.set(name, queue);
    }
    return queue;
  }
}
