/** What the jobs that send to a channel share: turns for a slow channel, its health, and retries. */
import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { EventLog, Jobs, systemActor, type JobRun } from '#platform';
import { healthEvents } from './health.js';
import { DeliveryError } from './platforms/platform.js';
import { SlowChannels } from './slow-channels.js';

const retryDelays = [1000, 5000, 30_000, 120_000, 600_000, 1_800_000];

/** The most seconds of a platform's Retry-After that hold a worker's slot. */
const longestPause = 30;

interface Sender<Result> {
  /** `subjectId` is that of the approval or the discrepancy. */
  send(job: JobRun, channelId: string, subjectId: string): Promise<Result>;
  record(job: JobRun, result: Result, subjectId: string): Promise<unknown>;
}

@Injectable()
export class Attempts {
  constructor(
    private readonly log: EventLog,
    private readonly jobs: Jobs,
  ) {}

  define<Result>(name: string, sender: Sender<Result>): void {
    // Each kind of job has its own turns, so that many alerts do not hold up an approval.
    const slow = new SlowChannels();
    const run = async (job: JobRun) => {
      const [channelId = '', subjectId = ''] = job.subject.split(':');
      // It stays pending, and the sweep offers it again. A retry goes ahead, or it would lose count of its attempts.
      if (job.attempt === 1 && slow.isFull(channelId)) return;
      await sender.record(job, await slow.watch(channelId, () => sender.send(job, channelId, subjectId)), subjectId);
    };
    this.jobs.define({ name, concurrency: 32, retryDelays, run });
  }

  /** Notes a failure in the channel's health. Throws it if it is worth another attempt, and otherwise returns its message. */
  async giveUpOrRetry({ tenantId, isLastAttempt, signal }: JobRun, channelId: string, error: unknown): Promise<string> {
    if (!(error instanceof DeliveryError)) throw error;
    await this.log.transact(tenantId, async (tx) =>
      tx.append(systemActor, ...(await healthEvents(tx.db, channelId, error))),
    );
    if (error.kind !== 'transient' || isLastAttempt) return error.message;
    await setTimeout(Math.min(error.retryAfter, longestPause) * 1000, undefined, { signal });
    throw error;
  }
}
