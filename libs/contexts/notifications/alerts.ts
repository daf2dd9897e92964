/** The job that tells one channel of one discrepancy. */
import { Injectable } from '@nestjs/common';
import { findDiscrepancy, placeInHour } from '#outcomes';
import { Database, EventLog, systemActor, type JobRun, type NewEvent } from '#platform';
import { Attempts } from './attempts.js';
import { Channels } from './channels.js';
import { alertDropped, alertSent, channelMoved } from './events.js';
import { Platforms } from './platforms/platforms.js';
import { alertJob } from './projection.js';

/** Of one key and kind. A broken hook makes a discrepancy of every call, which would bury the chat's approvals. */
const mostInChatPerHour = 10;

@Injectable()
export class Alerts {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly channels: Channels,
    private readonly platforms: Platforms,
    private readonly attempts: Attempts,
  ) {
    attempts.define(alertJob, this);
  }

  record({ tenantId }: JobRun, events: NewEvent[]): Promise<unknown> {
    return this.log.transact(tenantId, (tx) => tx.append(systemActor, ...events));
  }

  async send(job: JobRun, channel_id: string, discrepancy_id: string): Promise<NewEvent[]> {
    const { tenantId } = job;
    const [channel] = await this.channels.withSecrets(tenantId, { id: channel_id });
    const discrepancy = await this.database.tenant(tenantId, (db) => findDiscrepancy(db, discrepancy_id));
    const alert = { channel_id, discrepancy_id, fleet: discrepancy?.fleet ?? null };
    if (!channel || !discrepancy)
      return [
        alertDropped({
          ...alert,
          error: 'The discrepancy was erased, or the channel removed, before it could be sent.',
        }),
      ];

    const place =
      channel.kind === 'webhook'
        ? 0
        : await this.database.tenant(tenantId, (db) => placeInHour(db, discrepancy, mostInChatPerHour + 1));
    if (place > mostInChatPerHour) return [alertDropped(alert)];
    try {
      const { movedTo } = await this.platforms
        .of(channel.kind)
        .alert(channel, discrepancy, place === mostInChatPerHour);
      const moved = movedTo ? [channelMoved({ channel_id, fleet: channel.fleet, target: movedTo })] : [];
      return [...moved, alertSent(alert)];
    } catch (error) {
      return [alertDropped({ ...alert, error: await this.attempts.giveUpOrRetry(job, channel_id, error) })];
    }
  }
}
