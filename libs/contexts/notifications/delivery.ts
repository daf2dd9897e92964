/** The job that brings one channel up to date with one approval. */
import { Injectable } from '@nestjs/common';
import { findApproval, isDuplicate, SealedChanges } from '#approvals';
import { Database, EventLog, systemActor, type JobRun, type NewEvent } from '#platform';
import { Attempts } from './attempts.js';
import { isAudienceOf } from './audience.js';
import { Channels } from './channels.js';
import { channelMoved, notificationFailed, notificationSent, notificationWithheld } from './events.js';
import { Platforms } from './platforms/platforms.js';
import { notifyJob } from './projection.js';

const withholdsDuplicate = ({ type, data }: NewEvent) =>
  type === notificationWithheld.type && !Reflect.has(Object(data), 'cause');

@Injectable()
export class Delivery {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly channels: Channels,
    private readonly platforms: Platforms,
    private readonly changes: SealedChanges,
    private readonly attempts: Attempts,
  ) {
    attempts.define(notifyJob, this);
  }

  async record({ tenantId }: JobRun, events: NewEvent[], approvalId: string): Promise<void> {
    await this.log.transact(tenantId, async (tx) => {
      // If its turn has come meanwhile, the job stays pending.
      if (events.some(withholdsDuplicate) && !(await isDuplicate(tx.db, approvalId))) return;
      await tx.append(systemActor, ...events);
    });
  }

  async send(job: JobRun, channel_id: string, approval_id: string): Promise<NewEvent[]> {
    const { tenantId } = job;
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
      return [notificationFailed({ ...delivery, error: await this.attempts.giveUpOrRetry(job, channel_id, error) })];
    }
  }
}
