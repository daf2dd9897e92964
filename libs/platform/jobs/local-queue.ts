/** The embedded mode's job queue: the same jobs, retries and de-duplication, in one process. */
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { jobId, JobQueue, type Consumer, type OutboxJob } from './job.js';

interface Lane {
  readonly consumer: Consumer;
  readonly waiting: { job: OutboxJob; attempt: number }[];
  readonly known: Set<string>;
  readonly running: Set<Promise<void>>;
}

export class LocalQueue extends JobQueue {
  private readonly lanes = new Map<string, Lane>();
  private closed = false;

  constructor(private readonly dataDir: string) {
    super();
  }

  add(jobs: readonly OutboxJob[]): void {
    for (const job of jobs) {
      const lane = this.lanes.get(job.name);
      if (!lane || lane.known.has(jobId(job))) continue;
      lane.known.add(jobId(job));
      this.push(lane, job, 1);
    }
  }

  consume(consumer: Consumer): void {
    this.lanes.set(consumer.name, { consumer, waiting: [], known: new Set(), running: new Set() });
  }

  async claim(interval: number): Promise<boolean> {
    const file = join(this.dataDir, 'schedule');
    if (existsSync(file) && (await readFile(file, 'utf8')) === String(interval)) return false;
    await writeFile(file, String(interval));
    return true;
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.lanes.values()].flatMap(({ running }) => [...running]));
  }

  private push(lane: Lane, job: OutboxJob, attempt: number): void {
    lane.waiting.push({ job, attempt });
    this.advance(lane);
  }

  private advance(lane: Lane): void {
    const next = !this.closed && lane.running.size < lane.consumer.concurrency && lane.waiting.shift();
    if (!next) return;
    const run = this.attempt(lane, next.job, next.attempt).finally(() => {
      lane.running.delete(run);
      this.advance(lane);
    });
    lane.running.add(run);
  }

  private async attempt(lane: Lane, job: OutboxJob, attempt: number): Promise<void> {
    const delay = await lane.consumer.process(job, attempt);
    if (delay === undefined) lane.known.delete(jobId(job));
    else setTimeout(() => this.push(lane, job, attempt + 1), delay).unref();
  }
}
