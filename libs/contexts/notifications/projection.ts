/** The table of channels, and one job for each channel and approval, pending until the channel shows the approval as it is. */
import { approvalAnswered, approvalSettled, findNextDuplicates, findOutcomes } from '#approvals';
import { on, onRun, removeJobsStartingWith, type LogTransaction, type Projection, type RecordedEvent } from '#platform';
import {
  alertDropped,
  alertSent,
  channelCreated,
  channelDisabled,
  channelEnabled,
  channelFailing,
  channelMoved,
  channelRemoved,
  notificationFailed,
  notificationSent,
  notificationWithheld,
  testSent,
  type Alert,
  type Delivery,
} from './events.js';

/** The SQL function `open_approval` enqueues the first one, under the same subject as here. */
export const notifyJob = 'notify';

/** The SQL function `record_discrepancy` enqueues it. */
export const alertJob = 'alert';

const finishAlert = (tx: LogTransaction, { channel_id, discrepancy_id }: Alert) =>
  tx.completeJobs(alertJob, `${channel_id}:${discrepancy_id}`);

const subjectOf = ({ channel_id, approval_id }: Omit<Delivery, 'fleet'>) => `${channel_id}:${approval_id}`;

const setError = ({ db }: LogTransaction, channelId: string, error: string | null) =>
  db.updateTable('channels').set({ last_error: error }).where('id', '=', channelId).execute();

async function finish(tx: LogTransaction, delivery: Delivery): Promise<void> {
  await tx.db
    .deleteFrom('notifications')
    .where('approval_id', '=', delivery.approval_id)
    .where('channel_id', '=', delivery.channel_id)
    .execute();
  await tx.completeJobs(notifyJob, subjectOf(delivery));
}

async function forgetDeliveries({ db }: LogTransaction, channelId: string): Promise<void> {
  await db.deleteFrom('notifications').where('channel_id', '=', channelId).execute();
  for (const job of [notifyJob, alertJob]) await removeJobsStartingWith(db, job, `${channelId}:`);
}

/** The chats are told of a repeated request when the one ahead of it is settled. */
async function announceDuplicates(tx: LogTransaction, settled: string[], cause: RecordedEvent): Promise<void> {
  for (const { id: approval_id, fleet } of await findNextDuplicates(tx.db, settled)) {
    const untold = await tx.db
      .selectFrom('channels')
      .select('id as channel_id')
      .where('kind', '<>', 'webhook')
      .where('disabled', '=', false)
      .where((eb) => eb.or([eb('fleet', 'is', null), eb('fleet', '=', fleet)]))
      .where(
        'id',
        'not in',
        tx.db.selectFrom('notifications').select('channel_id').where('approval_id', '=', approval_id),
      )
      .execute();
    for (const { channel_id } of untold) await tx.enqueueJob(notifyJob, subjectOf({ channel_id, approval_id }), cause);
  }
}

export const notificationsProjection: Projection = {
  tables: ['channels', 'notifications'],
  handlers: [
    on(channelCreated, ({ db }, { id, at, data }) =>
      db
        .insertInto('channels')
        .values({
          ...data,
          id,
          approvers: JSON.stringify(data.approvers),
          groups: JSON.stringify(data.groups ?? []),
          created_at: at,
        })
        .execute(),
    ),
    on(channelRemoved, async (tx, { data }) => {
      await tx.db.deleteFrom('channels').where('id', '=', data.channel_id).execute();
      await forgetDeliveries(tx, data.channel_id);
    }),
    on(channelDisabled, async (tx, { data }) => {
      await tx.db.updateTable('channels').set({ disabled: true }).where('id', '=', data.channel_id).execute();
      await forgetDeliveries(tx, data.channel_id);
    }),
    on(channelEnabled, ({ db }, { data }) =>
      db.updateTable('channels').set({ disabled: false }).where('id', '=', data.channel_id).execute(),
    ),
    on(channelFailing, (tx, { data }) => setError(tx, data.channel_id, data.error)),
    on(testSent, (tx, { data }) => setError(tx, data.channel_id, null)),
    on(channelMoved, async ({ db }, { data: { channel_id, target } }) => {
      const moved = await db
        .updateTable('channels')
        .set({ target })
        .where('id', '=', channel_id)
        .where('target', '!=', target)
        .returning('id')
        .executeTakeFirst();
      // The messages at the old target can no longer be updated.
      if (moved) await db.deleteFrom('notifications').where('channel_id', '=', channel_id).execute();
    }),

    // A webhook is told only when an approval opens, and when it is settled.
    on(approvalAnswered, async (tx, event) => {
      const shown = await tx.db
        .selectFrom('notifications')
        .selectAll()
        .where('approval_id', '=', event.data.approval_id)
        .where('channel_id', 'in', tx.db.selectFrom('channels').select('id').where('kind', '<>', 'webhook'))
        .execute();
      for (const notification of shown) await tx.enqueueJob(notifyJob, subjectOf(notification), event);
    }),
    onRun(approvalSettled, async (tx, events) => {
      const ids = events.map(({ data }) => data.approval_id);
      const shown = await tx.db.selectFrom('notifications').selectAll().where('approval_id', 'in', ids).execute();
      for (const event of events) {
        for (const notification of shown.filter(({ approval_id }) => approval_id === event.data.approval_id))
          await tx.enqueueJob(notifyJob, subjectOf(notification), event);
      }
      if (events[0]) await announceDuplicates(tx, ids, events[0]);
    }),
    on(notificationWithheld, (tx, { data }) => tx.completeJobs(notifyJob, subjectOf(data))),

    on(notificationSent, async (tx, { data }) => {
      const { approval_id, channel_id, message } = data;
      await setError(tx, channel_id, null);
      const approval = (await findOutcomes(tx.db, [approval_id])).get(approval_id);
      if (data.showed !== 'pending' || !approval) return finish(tx, data);
      await tx.db
        .insertInto('notifications')
        .values({ approval_id, channel_id, message })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      // If it was answered while the message was on its way, the job stays pending for the update.
      const isBehind = data.answers !== undefined && data.answers < (approval.approvers?.length ?? 0);
      if (approval.status === 'pending' && !isBehind) await tx.completeJobs(notifyJob, subjectOf(data));
    }),
    on(notificationFailed, async (tx, { data }) => {
      if (data.attempted !== false) await setError(tx, data.channel_id, data.error);
      await finish(tx, data);
    }),

    on(alertSent, async (tx, { data }) => {
      await setError(tx, data.channel_id, null);
      await finishAlert(tx, data);
    }),
    on(alertDropped, (tx, { data }) => finishAlert(tx, data)),
  ],
};
