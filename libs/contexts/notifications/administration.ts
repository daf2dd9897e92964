/** Creating, listing, enabling and removing channels. */
import { Command, CommandHandler, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, type Actor, type Channel, type CreatedChannel, type NewChannel, type Page } from '#contract';
import { maskText } from '#engine';
import { Database, EventLog, IdempotencyStore, newId, refuseRepeat, type Db, type LogTransaction } from '#platform';
import {
  CallerQuery,
  CommandById,
  findFleet,
  fleetInView,
  groupsToStore,
  requireNotSeparated,
  type Caller,
} from '#tenancy';
import { Channels, findChannels, requireChannel } from './channels.js';
import { channelCreated, channelEnabled, channelRemoved } from './events.js';
import { DeliveryError } from './platforms/platform.js';
import { Platforms } from './platforms/platforms.js';

const maxChannels = 100;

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
    private readonly database: Database,
    private readonly idempotency: IdempotencyStore,
    private readonly channels: Channels,
    private readonly platforms: Platforms,
  ) {}

  async execute({ caller, channel }: CreateChannel): Promise<CreatedChannel> {
    const fleet = fleetInView(caller, channel.fleet ?? undefined);
    const groups = groupsToStore(caller, channel.groups);
    if ('approvers' in channel)
      await this.database.tenant(caller.tenantId, (db) =>
        requireNotSeparated(db, caller, 'make approvers, in a chat either'),
      );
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
        groups,
      },
      id,
    );

    const answer = async (made: { id: string }, db: Db) => ({
      ...(await requireChannel(db, caller.fleet, made.id)),
      ...shownOnce,
    });
    const create = async (tx: LogTransaction) => {
      if (fleet !== null) await findFleet(tx.db, fleet);
      const others = await tx.db.selectFrom('channels').select('id').execute();
      if (others.length >= maxChannels)
        throw new Refusal('conflict', `A tenant has at most ${maxChannels} channels. Remove one first.`);
      await tx.append(caller.actor, created);
      await this.channels.keepSecrets(tx, id, secrets);
      return answer(created, tx.db);
    };
    const repeat = shownOnce?.secret ? refuseRepeat('webhook', 'Remove it, and add it again.') : answer;
    return this.idempotency.transact(caller, create, repeat);
  }
}

export async function removeChannel(tx: LogTransaction, by: Actor, { id, fleet }: Channel): Promise<void> {
  await tx.append(by, channelRemoved({ channel_id: id, fleet }));
  await tx.db.deleteFrom('channel_secrets').where('channel_id', '=', id).execute();
}

export class RemoveChannel extends CommandById<void> {}

@CommandHandler(RemoveChannel)
export class RemoveChannelHandler implements ICommandHandler<RemoveChannel> {
  constructor(private readonly idempotency: IdempotencyStore) {}

  execute({ caller, id }: RemoveChannel): Promise<void> {
    const remove = async (tx: LogTransaction) => {
      await removeChannel(tx, caller.actor, await requireChannel(tx.db, caller.fleet, id));
    };
    return this.idempotency.transact(caller, remove, () => undefined);
  }
}

export class EnableChannel extends CommandById<Channel> {}

@CommandHandler(EnableChannel)
export class EnableChannelHandler implements ICommandHandler<EnableChannel> {
  constructor(private readonly log: EventLog) {}

  /** Its last error stands until a delivery works. */
  execute({ caller, id }: EnableChannel): Promise<Channel> {
    return this.log.transact(caller.tenantId, async (tx) => {
      const { fleet, disabled } = await requireChannel(tx.db, caller.fleet, id);
      if (disabled) await tx.append(caller.actor, channelEnabled({ channel_id: id, fleet }));
      return requireChannel(tx.db, caller.fleet, id);
    });
  }
}

export class ListChannels extends CallerQuery<Page<Channel>> {}

@QueryHandler(ListChannels)
export class ListChannelsHandler implements IQueryHandler<ListChannels> {
  constructor(private readonly database: Database) {}

  async execute({ caller }: ListChannels): Promise<Page<Channel>> {
    return { items: await this.database.tenant(caller.tenantId, (db) => findChannels(db, caller.fleet)), next: null };
  }
}
