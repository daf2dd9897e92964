/** The embedded mode's job queue: the same jobs, retries and de-duplication, in one process. */
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { jobId, JobQueue, type Consumer, type OutboxJob } from './job.js';

interface Queue {
  readonly consumer: Consumer;
  readonly limit: LimitFunction;
  /** Of the jobs that are waiting, running or to be retried. */
  readonly ids: Set<string>;
}

export class LocalQueue extends JobQueue {
  private readonly queues = new Map<string, Queue>();
  private readonly retries = new Map<NodeJS.Timeout, { queue: Queue; job: OutboxJob }>();
  private closed = false;

  constructor(private readonly dataDir: string) {
    super();
  }

  add(jobs: readonly OutboxJob[]): void {
    for (const job of jobs) {
      const queue = this.queues.get(job.name);
      if (!queue || queue.ids.has(jobId(job))) continue;
      queue.ids.add(jobId(job));
      void this.attempt(queue, job, 1);
    }
  }

  consume(consumer: Consumer): void {
    this.queues.set(consumer.name, { consumer, limit: pLimit(consumer.concurrency), ids: new Set() });
  }

  async claim(round: number): Promise<boolean> {
    const file = join(this.dataDir, 'schedule');
    if (existsSync(file) && (await readFile(file, 'utf8')) === String(round)) return false;
    await writeFile(file, String(round));
    return true;
  }

  async dropRetries(tenantId: string): Promise<void> {
    for (const [timer, { queue, job }] of this.retries) {
      if (job.tenantId !== tenantId) continue;
      clearTimeout(timer);
      this.retries.delete(timer);
      queue.ids.delete(jobId(job));
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all(this.running);
  }

  private async attempt(queue: Queue, job: OutboxJob, attempt: number): Promise<void> {
    const delay = await queue.limit(() => (this.closed ? undefined : this.process(queue.consumer, job, attempt)));
    if (delay === undefined) return void queue.ids.delete(jobId(job));
    const timer = setTimeout(() => {
      this.retries.delete(timer);
      void this.attempt(queue, job, attempt + 1);
    }, delay).unref();
    this.retries.set(timer, { queue, job });
  }
}
