/** Runs the contexts' jobs, and keeps the queue supplied with whatever the log says is owed. */
import type { INestApplicationContext } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import { Settings } from '#settings';
import { JobQueue, Jobs, type JobDefinition, type OwedJob } from '#store';
import { Telemetry } from '#telemetry';

const sweepEvery = 1000;
const defaults = { concurrency: 4, retryDelays: [1000, 5000, 30_000] };

export class JobRunner {
  private readonly jobs: Jobs;
  private readonly queue: JobQueue;
  private readonly telemetry: Telemetry;
  private readonly intervalSeconds: number;
  private readonly stopping = new AbortController();
  private readonly durations;
  private interval: number;
  private sweeping = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  constructor(app: INestApplicationContext) {
    this.jobs = app.get(Jobs);
    this.queue = app.get(JobQueue);
    this.telemetry = app.get(Telemetry);
    this.intervalSeconds = app.get(Settings).scheduleInterval;
    this.interval = this.currentInterval();
    this.durations = this.telemetry.meter.createHistogram('gatehouse.job.duration', {
      description: 'Runs of background jobs, by job and outcome.',
      unit: 's',
      advice: { explicitBucketBoundaries: [0.01, 0.1, 1, 10, 60, 600] },
    });
  }

  start(): this {
    for (const definition of this.jobs.definitions) {
      const { name, concurrency = defaults.concurrency, retryDelays = defaults.retryDelays } = definition;
      const process = (job: OwedJob, attempt: number) =>
        this.run(definition, job, attempt, attempt > retryDelays.length);
      this.queue.consume({ name, concurrency, retryDelays, process });
    }
    this.sweepIn(0);
    return this;
  }

  /** A job that is cut short stays owed, so another worker takes it up. */
  async stop(): Promise<void> {
    this.stopping.abort();
    clearTimeout(this.timer);
    await this.sweeping;
    await this.queue.close();
  }

  private run(definition: JobDefinition, job: OwedJob, attempt: number, isLastAttempt: boolean): Promise<void> {
    const { signal } = this.stopping;
    return this.telemetry.span(
      `job ${job.name}`,
      { kind: SpanKind.CONSUMER, traceparent: job.traceparent },
      async () => {
        const started = performance.now();
        const record = (outcome: string) =>
          this.durations.record((performance.now() - started) / 1000, { name: job.name, outcome });
        try {
          if (!definition.scheduled && !(await this.jobs.isOwed(job))) return;
          await definition.run({
            ...job,
            attempt,
            isLastAttempt,
            signal,
            progress: (fraction) => this.jobs.recordProgress(job, fraction),
          });
          record('done');
        } catch (error) {
          if (signal.aborted) return;
          record('failed');
          this.telemetry.logger.warn({ err: error, job: job.name, tenant: job.tenantId, attempt }, 'a job failed');
          throw error;
        }
      },
    );
  }

  private sweepIn(delay: number): void {
    if (this.stopping.signal.aborted) return;
    this.timer = setTimeout(() => {
      this.sweeping = this.sweep()
        .catch((error: unknown) => this.telemetry.logger.debug({ err: error }, 'could not sweep for owed jobs'))
        .finally(() => this.sweepIn(sweepEvery));
    }, delay);
  }

  /** The schedule is kept by the clock rather than in Redis, so wiping Redis cannot end it. */
  private async sweep(): Promise<void> {
    this.queue.add(await this.jobs.due());
    const interval = this.currentInterval();
    if (interval === this.interval) return;
    const tenantIds = await this.jobs.tenantIds();
    const claimed = await this.queue.claim(interval);
    this.interval = interval;
    for (const { name } of this.jobs.definitions.filter(({ scheduled }) => scheduled && claimed)) {
      this.queue.add(tenantIds.map((tenantId) => ({ tenantId, name, subject: 'schedule' })));
    }
  }

  private currentInterval(): number {
    return Math.floor(Date.now() / 1000 / this.intervalSeconds);
  }
}
