/** The production job queue: one BullMQ queue for each kind of job, so that a slow kind holds up no other. */
import { setTimeout } from 'node:timers/promises';
import { Queue, UnrecoverableError, Worker } from 'bullmq';
import type { Logger } from '#telemetry';
import type { RedisLink } from '../redis/redis-link.js';
import { jobId, JobQueue, type Consumer, type OwedJob } from './job.js';

/** The consumer's own delays decide when a job gives up. */
const jobOptions = { attempts: 1000, backoff: { type: 'custom' }, removeOnComplete: true, removeOnFail: true };

/** A dead worker's job is taken over within about this many milliseconds. */
const lockDuration = 10_000;

export class BullQueue extends JobQueue {
  private readonly queues = new Map<string, Queue<OwedJob>>();
  private readonly workers: Worker<OwedJob>[] = [];
  private readonly running = new Set<Promise<void>>();

  constructor(
    private readonly redis: RedisLink,
    private readonly logger: Logger,
  ) {
    super();
  }

  add(jobs: readonly OwedJob[]): void {
    if (!this.redis.isUp) return;
    for (const job of jobs) {
      this.queue(job.name)
        .add(job.name, job, { ...jobOptions, jobId: jobId(job) })
        .catch((error: unknown) => this.logger.debug({ err: error }, 'could not queue a job; the sweep will'));
    }
  }

  consume(consumer: Consumer): void {
    const { name, concurrency, retryDelays } = consumer;
    const worker = new Worker<OwedJob>(
      name,
      ({ data, attemptsMade }) => this.process(consumer, data, attemptsMade + 1),
      {
        connection: this.redis.patient(),
        prefix: this.redis.prefix,
        concurrency,
        lockDuration,
        stalledInterval: lockDuration / 2,
        settings: { backoffStrategy: (attemptsMade) => retryDelays[attemptsMade - 1] ?? 0 },
      },
    );
    worker.on('error', (error) => this.logger.debug({ err: error, job: name }, 'queue error'));
    this.workers.push(worker);
  }

  async claim(interval: number): Promise<boolean> {
    return (await this.redis.client.set(`${this.redis.prefix}:schedule:${interval}`, '1', 'EX', 600, 'NX')) === 'OK';
  }

  async close(): Promise<void> {
    const closing = Promise.allSettled([...this.workers, ...this.queues.values()].map((each) => each.close()));
    await Promise.allSettled(this.running);
    // Closing waits for Redis, which may be gone.
    await Promise.race([closing, setTimeout(1000, undefined, { ref: false })]);
  }

  private async process(consumer: Consumer, job: OwedJob, attempt: number): Promise<void> {
    const run = consumer.process(job, attempt);
    this.running.add(run);
    try {
      await run;
    } catch {
      // The runner has logged the cause. BullMQ would keep its text in Redis, unmasked.
      throw attempt > consumer.retryDelays.length ? new UnrecoverableError('failed') : new Error('failed');
    } finally {
      this.running.delete(run);
    }
  }

  private queue(name: string): Queue<OwedJob> {
    let queue = this.queues.get(name);
    if (!queue) {
      const options = {
        connection: this.redis.client,
        prefix: this.redis.prefix,
        skipVersionCheck: true,
        streams: { events: { maxLen: 100 } },
      };
      queue = new Queue<OwedJob>(name, options).on('error', () => {});
      this.queues.set(name, queue);
    }
    return queue;
  }
}
