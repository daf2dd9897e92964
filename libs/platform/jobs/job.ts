/** Background work. An event puts a job in the outbox, a table; the queue only delivers it to a worker, and may lose it. */

export interface OutboxJob {
  readonly tenantId: string;
  readonly name: string;
  /** What it is about: usually the id of the event that caused it. */
  readonly subject: string;
  readonly traceparent?: string;
}

export interface JobRun extends OutboxJob {
  /** From 1. A job that is still pending after its last attempt is tried again, rarely, so one that gives up must record that. */
  readonly attempt: number;
  readonly isLastAttempt: boolean;
  /** Aborted when the process shuts down. */
  readonly signal: AbortSignal;
  /** Records how far it is, from 0 to 1, where any replica can read it. */
  progress(fraction: number): Promise<void>;
}

export interface JobDefinition {
  readonly name: string;
  /** A scheduled job runs for every tenant once an interval, and is never in the outbox. */
  readonly scheduled?: boolean;
  /** Nor is a polled job: every sweep asks a source, given to `Jobs.poll`, which of them are due. */
  readonly polled?: boolean;
  /** One run completes all of a tenant's due jobs of this kind, so the sweep queues only the oldest. */
  readonly oneRunDoesAll?: boolean;
  readonly concurrency?: number;
  /** Milliseconds to wait before each retry. */
  readonly retryDelays?: readonly number[];
  /** Must be idempotent: after a crash it runs again, and a run thought dead may still be going. */
  run(job: JobRun): Promise<void>;
}

export const isOutboxed = ({ scheduled, polled }: JobDefinition): boolean => !scheduled && !polled;

export interface Consumer {
  readonly name: string;
  readonly concurrency: number;
  /** Never fails. Returns the milliseconds until a retry, or undefined for no retry. */
  process(job: OutboxJob, attempt: number): Promise<number | undefined>;
}

export const jobId = ({ tenantId, subject }: OutboxJob): string => `${tenantId}/${encodeURIComponent(subject)}`;

/** BullMQ in production; an in-process runner in the embedded mode. */
export abstract class JobQueue {
  protected readonly running = new Set<Promise<unknown>>();

  /** Never fails and never waits: what is lost here is queued again by the sweep. A job already queued is left alone. */
  abstract add(jobs: readonly OutboxJob[]): void;
  abstract consume(consumer: Consumer): void;
  /** Claims one round of the schedule for this process. The claim outlasts a restart. */
  abstract claim(round: number, seconds: number): Promise<boolean>;
  /** Drops a tenant's jobs of these kinds that wait for a retry. Those that are due drop out by running. */
  abstract dropRetries(tenantId: string, names: readonly string[]): Promise<void>;
  /** Stops taking jobs, and waits for those that are running. */
  abstract close(): Promise<void>;

  protected process(consumer: Consumer, job: OutboxJob, attempt: number): Promise<number | undefined> {
    const run = consumer.process(job, attempt);
    this.running.add(run);
    return run.finally(() => this.running.delete(run));
  }
}
