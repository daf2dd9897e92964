/** A test delivery. It is sent at once and tried once, so that the caller hears how it went. */
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { ChannelTest } from '#contract';
import { Database, IdempotencyStore, type Db, type RecordedEvent } from '#platform';
import { CommandById } from '#tenancy';
import { Channels, noSuchChannel, requireChannel } from './channels.js';
import { channelMoved, testFailed, testSent } from './events.js';
import { healthEvents } from './health.js';
import { DeliveryError } from './platforms/platform.js';
import { Platforms } from './platforms/platforms.js';

export class TestChannel extends CommandById<ChannelTest> {}

@CommandHandler(TestChannel)
export class TestChannelHandler implements ICommandHandler<TestChannel> {
  constructor(
    private readonly database: Database,
    private readonly idempotency: IdempotencyStore,
    private readonly channels: Channels,
    private readonly platforms: Platforms,
  ) {}

  async execute({ caller, id }: TestChannel): Promise<ChannelTest> {
    const { tenantId, actor } = caller;
    const result = async (db: Db, error: string | null) => ({
      delivered: error === null,
      error,
      channel: await requireChannel(db, caller.fleet, id),
    });
    const repeat = (first: RecordedEvent, db: Db) => result(db, testFailed.is(first) ? first.data.error : null);
    const earlier = await this.idempotency.firstEvent(caller);
    if (earlier) return this.database.tenant(tenantId, (db) => repeat(earlier, db));

    const { fleet } = await this.database.tenant(tenantId, (db) => requireChannel(db, caller.fleet, id));
    const outcome = await this.send(tenantId, id);
    const about = { channel_id: id, fleet };
    return this.idempotency.transact(
      caller,
      async (tx) => {
        if (outcome instanceof DeliveryError) {
          await tx.append(
            actor,
            testFailed({ ...about, error: outcome.message }),
            ...(await healthEvents(tx.db, id, outcome)),
          );
          return result(tx.db, outcome.message);
        }
        const moved = outcome.movedTo ? [channelMoved({ ...about, target: outcome.movedTo })] : [];
        await tx.append(actor, testSent(about), ...moved);
        return result(tx.db, null);
      },
      repeat,
    );
  }

  private async send(tenantId: string, id: string) {
    const [channel] = await this.channels.withSecrets(tenantId, { id });
    if (!channel) throw noSuchChannel();
    try {
      return await this.platforms.of(channel.kind).test(channel);
    } catch (error) {
      if (error instanceof DeliveryError) return error;
      throw error;
    }
  }
}
