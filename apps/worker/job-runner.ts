/** Runs the contexts' jobs, and keeps the queue supplied from the outbox. */
import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { INestApplicationContext } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import { Settings } from '#settings';
import {
  isOutboxed,
  EventLog,
  JobQueue,
  Jobs,
  KeyRotation,
  roundAt,
  type JobDefinition,
  type OutboxJob,
} from '#platform';
import { Telemetry } from '#telemetry';
import { TenantDeletion } from '#tenancy';

const sweepEvery = 1000;
const defaults = { concurrency: 4, retryDelays: [1000, 5000, 30_000] };
/** Milliseconds before a job that is still pending after its last attempt is tried again. The pause doubles each time. */
const pause = { first: 30_000, longest: 900_000 };

export class JobRunner {
  private readonly log: EventLog;
  private readonly jobs: Jobs;
  private readonly queue: JobQueue;
  private readonly deletion: TenantDeletion;
  private readonly rotation: KeyRotation;
  private readonly telemetry: Telemetry;
  private readonly intervalSeconds: number;
  private readonly stopping = new AbortController();
  private readonly durations;
  private readonly stuck;
  private round: number | undefined;
  private sweeping: Promise<void> | undefined;

  constructor(app: INestApplicationContext) {
    this.log = app.get(EventLog);
    this.jobs = app.get(Jobs);
    this.queue = app.get(JobQueue);
    this.deletion = app.get(TenantDeletion);
    this.rotation = app.get(KeyRotation);
    this.telemetry = app.get(Telemetry);
    this.intervalSeconds = app.get(Settings).scheduleInterval;
    this.stuck = this.telemetry.meter.createCounter('gatehouse.jobs.stuck', {
      description: 'Times that a job failed its last attempt and left its work undone, by job.',
    });
    this.durations = this.telemetry.meter.createHistogram('gatehouse.job.duration', {
      description: 'Runs of background jobs, by job and outcome.',
      unit: 's',
      advice: { explicitBucketBoundaries: [0.01, 0.1, 1, 10, 60, 600] },
    });
  }

  start(): this {
    // Every running job may listen.
    setMaxListeners(0, this.stopping.signal);
    for (const definition of this.jobs.definitions) {
      const { name, concurrency = defaults.concurrency } = definition;
      // An alert on an increase misses a series that starts at 1.
      this.stuck.add(0, { name });
      const process = (job: OutboxJob, attempt: number) =>
        this.telemetry.span(`job ${name}`, { kind: SpanKind.CONSUMER, traceparent: job.traceparent }, () =>
          this.attempt(definition, job, attempt),
        );
      this.queue.consume({ name, concurrency, process });
    }
    this.sweeping = this.keepSweeping();
    return this;
  }

  /** A job that is cut short stays pending, so another worker takes it up. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.sweeping;
    await this.queue.close();
  }

  private async attempt(definition: JobDefinition, job: OutboxJob, attempt: number): Promise<number | undefined> {
    const { retryDelays = defaults.retryDelays, scheduled } = definition;
    const about = { job: job.name, tenant: job.tenantId, attempt };
    try {
      await this.run(definition, job, attempt, attempt > retryDelays.length);
      return undefined;
    } catch (error) {
      if (await this.hasLostTenant(job).catch(() => false)) return undefined;
      // If the database is away the sweep cannot queue the job again either, and it should run as soon as that is back.
      const isStuck =
        attempt > retryDelays.length && (scheduled || (await this.jobs.isPending(job).catch(() => false)));
      if (!isStuck) {
        this.telemetry.logger.warn({ err: error, ...about }, 'a job failed');
        return retryDelays[attempt - 1];
      }
      this.stuck.add(1, { name: job.name });
      this.telemetry.logger.error({ err: error, ...about }, 'a job keeps failing, and is put off');
      return scheduled ? undefined : Math.min(pause.first * 2 ** (attempt - retryDelays.length - 1), pause.longest);
    }
  }

  /** Then its failure is no fault. A deleted tenant's only pending job is the one that removes it. */
  private async hasLostTenant(job: OutboxJob): Promise<boolean> {
    return (await this.deletion.isDeleted(job.tenantId)) && !(await this.jobs.isPending(job));
  }

  private async run(definition: JobDefinition, job: OutboxJob, attempt: number, isLastAttempt: boolean): Promise<void> {
    const { signal } = this.stopping;
    const started = performance.now();
    const record = (outcome: string) =>
      this.durations.record((performance.now() - started) / 1000, { name: job.name, outcome });
    try {
      if (isOutboxed(definition) && !(await this.jobs.isPending(job))) return;
      await this.rotation.catchUp();
      const progress = (fraction: number) => this.jobs.recordProgress(job, fraction);
      await definition.run({ ...job, attempt, isLastAttempt, signal, progress });
      record('done');
    } catch (error) {
      if (signal.aborted) return;
      record('failed');
      throw error;
    }
  }

  private async keepSweeping(): Promise<void> {
    const { signal } = this.stopping;
    for (let isFailing = false; !signal.aborted;) {
      try {
        await this.sweep();
        isFailing = false;
      } catch (error) {
        if (!isFailing) this.telemetry.logger.warn({ err: error }, 'could not sweep for jobs, so they wait');
        isFailing = true;
      }
      await setTimeout(sweepEvery, undefined, { signal }).catch(() => {});
    }
  }

  /** The schedule is kept by the clock, so wiping Redis cannot end it. A round that nobody has run is run at the start. */
  private async sweep(): Promise<void> {
    this.queue.add(await this.jobs.due());
    this.queue.add(await this.jobs.dueByPolling());
    const round = roundAt(Date.now(), this.intervalSeconds);
    if (round === this.round) return;
    const tenantIds = await this.log.reachableTenantIds();
    const claimed = await this.queue.claim(round, this.intervalSeconds);
    this.round = round;
    for (const { name } of this.jobs.definitions.filter(({ scheduled }) => scheduled && claimed)) {
      this.queue.add(tenantIds.map((tenantId) => ({ tenantId, name, subject: 'schedule' })));
    }
  }
}
