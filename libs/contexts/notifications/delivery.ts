/** The job that brings one channel up to date with one approval. */
import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { findApproval, isDuplicate, SealedChanges } from '#approvals';
import { Database, EventLog, Jobs, systemActor, type JobRun, type NewEvent } from '#platform';
import { isAudienceOf } from './audience.js';
import { Channels } from './channels.js';
import { channelMoved, notificationFailed, notificationSent, notificationWithheld } from './events.js';
import { healthEvents } from './health.js';
import { DeliveryError } from './platforms/platform.js';
import { Platforms } from './platforms/platforms.js';
import { notifyJob } from './projection.js';
import { SlowChannels } from './slow-channels.js';

const retryDelays = [1000, 5000, 30_000, 120_000, 600_000, 1_800_000];

/** The most seconds of a platform's Retry-After that hold a worker's slot. */
const longestPause = 30;

const withholdsDuplicate = ({ type, data }: NewEvent) =>
  type === notificationWithheld.type && !Reflect.has(Object(data), 'cause');

@Injectable()
export class Delivery {
  private readonly slow = new SlowChannels();

  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly channels: Channels,
    private readonly platforms: Platforms,
    private readonly changes: SealedChanges,
    jobs: Jobs,
  ) {
    jobs.define({ name: notifyJob, concurrency: 32, retryDelays, run: (job) => this.run(job) });
  }

  private async run(job: JobRun): Promise<void> {
    const [channelId = '', approvalId = ''] = job.subject.split(':');
    // It stays pending, and the sweep offers it again. A retry goes ahead, or it would lose count of its attempts.
    if (job.attempt === 1 && this.slow.isFull(channelId)) return;
    const events = await this.slow.watch(channelId, () => this.deliver(job, channelId, approvalId));
    await this.log.transact(job.tenantId, async (tx) => {
      // If its turn has come meanwhile, the job stays pending.
      if (events.some(withholdsDuplicate) && !(await isDuplicate(tx.db, approvalId))) return;
      await tx.append(systemActor, ...events);
    });
  }

  private async deliver(
    { tenantId, isLastAttempt, signal }: JobRun,
    channel_id: string,
    approval_id: string,
  ): Promise<NewEvent[]> {
    const [channel] = await this.channels.withSecrets(tenantId, { id: channel_id });
    const [approval, earlier] = await this.database.tenant(tenantId, async (db) => [
      await findApproval(db, approval_id, this.changes.unsealFor(tenantId)),
      await db
        .selectFrom('notifications')
        .select('message')
        .where('approval_id', '=', approval_id)
        .where('channel_id', '=', channel_id)
        .executeTakeFirst(),
    ]);
    const delivery = { channel_id, approval_id, fleet: approval?.fleet ?? null };
    if (!channel || !approval)
      return [
        notificationFailed({
          ...delivery,
          error: 'The approval was erased, or the channel removed, before it could be sent.',
          attempted: false,
        }),
      ];

    if (!earlier && !(await this.database.tenant(tenantId, (db) => isAudienceOf(db, channel, approval))))
      return [notificationWithheld({ ...delivery, cause: 'groups' })];
    // A webhook's receiver is a program, which may count on hearing of every approval.
    if (channel.kind !== 'webhook' && !earlier && (approval.repeats || approval.answered_with))
      return [notificationWithheld(delivery)];

    try {
      const { movedTo, ...shown } = await this.platforms.of(channel.kind).show(channel, approval, earlier?.message);
      const answers = channel.kind !== 'webhook' && approval.demands ? approval.answers.length : undefined;
      const sent = notificationSent({ ...delivery, ...shown, answers });
      return movedTo ? [channelMoved({ channel_id, fleet: channel.fleet, target: movedTo }), sent] : [sent];
    } catch (error) {
      if (!(error instanceof DeliveryError)) throw error;
      await this.log.transact(tenantId, async (tx) =>
        tx.append(systemActor, ...(await healthEvents(tx.db, channel_id, error))),
      );
      if (error.kind === 'transient' && !isLastAttempt) {
        await setTimeout(Math.min(error.retryAfter, longestPause) * 1000, undefined, { signal });
        throw error;
      }
      return [notificationFailed({ ...delivery, error: error.message })];
    }
  }
}
