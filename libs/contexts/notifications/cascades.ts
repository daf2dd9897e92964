/** The channels that end with their fleet, and the grants that end with a channel. */
import { endLeaversGrants, grantCreated, tookSeveral } from '#approvals';
import type { Channel } from '#contract';
import { on, readEventsOf, systemActor, type LogTransaction, type RecordedEvent } from '#platform';
import { fleetClosed, identityChanged, isSameHolder, type Holder } from '#tenancy';
import { removeChannel } from './administration.js';
import { findChannels } from './channels.js';
import { channelCreated, channelRemoved } from './events.js';

const names = (channels: readonly Pick<Channel, 'fleet' | 'approvers'>[], approver: Holder, fleet: string) =>
  channels.some(
    (channel) =>
      (channel.fleet ?? fleet) === fleet &&
      Object.values(channel.approvers).some((name) => isSameHolder({ name }, approver)),
  );

/** Once duties are separated, the grants of somebody who answered only in a chat end when no channel names them. */
async function endGrantsOfUnnamed(tx: LogTransaction, { actor }: Pick<RecordedEvent, 'actor'>): Promise<void> {
  const ever = (await readEventsOf(tx.db, channelCreated, {})).map(({ data }) => data);
  const present = await findChannels(tx.db, null);
  if (ever.length === present.length) return;
  await endLeaversGrants(
    tx,
    actor,
    (approver, fleet) => names(ever, approver, fleet) && !names(present, approver, fleet),
  );
}

export const cascades = [
  on(fleetClosed, async (tx, { actor, data }) => {
    for (const channel of await findChannels(tx.db, data.fleet)) await removeChannel(tx, actor, channel);
  }),
  on(channelRemoved, endGrantsOfUnnamed),
  on(identityChanged, endGrantsOfUnnamed),
  on(grantCreated, async (tx, { data }) => tookSeveral(data) && endGrantsOfUnnamed(tx, { actor: systemActor })),
];
