/** Creating, listing and removing channels. */
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, type Channel, type CreatedChannel, type NewChannel, type Page } from '#contract';
import { maskText } from '#engine';
import { Database, EventLog, newId, type Db } from '#store';
import { findFleet, fleetInView, inFleet, type Caller } from '#tenancy';
import { Channels, toChannel } from './channels.js';
import { channelCreated, channelRemoved } from './events.js';
import { DeliveryError } from './platforms/platform.js';
import { Platforms } from './platforms/platforms.js';

const maxChannels = 100;

const withinReach = (db: Db, { fleet }: Caller) => db.selectFrom('channels').selectAll().where(inFleet(fleet));

export class CreateChannel extends Command<CreatedChannel> {
  constructor(
    readonly caller: Caller,
    readonly channel: NewChannel,
  ) {
    super();
  }
}

@CommandHandler(CreateChannel)
export class CreateChannelHandler implements ICommandHandler<CreateChannel> {
  constructor(
    private readonly log: EventLog,
    private readonly channels: Channels,
    private readonly platforms: Platforms,
  ) {}

  async execute({ caller, channel }: CreateChannel): Promise<CreatedChannel> {
    const fleet = fleetInView(caller, channel.fleet ?? undefined);
    const { target, secrets, shownOnce } = await this.platforms
      .connect(caller.tenantId, channel)
      .catch((error: unknown) => {
        throw error instanceof DeliveryError
          ? new Refusal('unprocessable', `The channel was not created. ${error.message}`)
          : error;
      });
    const id = newId();
    const named = Object.entries('approvers' in channel ? channel.approvers : {}).map(([user, name]) => [
      user,
      maskText(name),
    ]);
    const created = channelCreated(
      {
        kind: channel.kind,
        name: maskText(channel.name),
        fleet,
        target: maskText(target),
        approvers: Object.fromEntries(named),
      },
      id,
    );

    return this.log.transact(caller.tenantId, async (tx) => {
      if (fleet !== null) await findFleet(tx.db, fleet);
      const others = await tx.db.selectFrom('channels').select('id').execute();
      if (others.length >= maxChannels)
        throw new Refusal('conflict', `A tenant has at most ${maxChannels} channels. Remove one first.`);
      await tx.append(caller.actor, created);
      await this.channels.keepSecrets(tx, id, secrets);
      return {
        ...toChannel(await withinReach(tx.db, caller).where('id', '=', id).executeTakeFirstOrThrow()),
        ...shownOnce,
      };
    });
  }
}

export class RemoveChannel extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
  ) {
    super();
  }
}

@CommandHandler(RemoveChannel)
export class RemoveChannelHandler implements ICommandHandler<RemoveChannel> {
  constructor(private readonly log: EventLog) {}

  execute({ caller, id }: RemoveChannel): Promise<void> {
    return this.log.transact(caller.tenantId, async (tx) => {
      const channel = await withinReach(tx.db, caller).where('id', '=', id).executeTakeFirst();
      if (!channel) throw new Refusal('not-found', 'There is no such channel.');
      await tx.append(caller.actor, channelRemoved({ channel_id: id, fleet: channel.fleet }));
      await tx.db.deleteFrom('channel_secrets').where('channel_id', '=', id).execute();
    });
  }
}

export class ListChannels extends Query<Page<Channel>> {
  constructor(readonly caller: Caller) {
    super();
  }
}

@QueryHandler(ListChannels)
export class ListChannelsHandler implements IQueryHandler<ListChannels> {
  constructor(private readonly database: Database) {}

  async execute({ caller }: ListChannels): Promise<Page<Channel>> {
    const rows = await this.database.tenant(caller.tenantId, (db) =>
      withinReach(db, caller).orderBy('created_at').execute(),
    );
    return { items: rows.map(toChannel), next: null };
  }
}
