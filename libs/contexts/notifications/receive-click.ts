/** A button pressed in a chat: verified, matched to a named approver, and only then an answer. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Answers, ApprovalReader } from '#approvals';
import { approvalOutcome, Refusal, type Actor } from '#contract';
import { Database, EventLog } from '#platform';
import { Telemetry } from '#telemetry';
import { refuseUnlessActive } from '#tenancy';
import { findChatAnswerer } from './audience.js';
import { Channels } from './channels.js';
import { clickRefused } from './events.js';
import type { Callback, Click, ChannelWithSecrets } from './platforms/platform.js';
import { Platforms } from './platforms/platforms.js';

export class ReceiveClick extends Command<void> {
  constructor(
    readonly tenantId: string,
    readonly kind: 'slack' | 'telegram',
    readonly callback: Callback,
  ) {
    super();
  }
}

@CommandHandler(ReceiveClick)
export class ReceiveClickHandler implements ICommandHandler<ReceiveClick> {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly channels: Channels,
    private readonly platforms: Platforms,
    private readonly answers: Answers,
    private readonly approvals: ApprovalReader,
    private readonly telemetry: Telemetry,
  ) {}

  /** An app or a bot has one callback address, so the callback counts for every channel whose secret verifies it. */
  async execute({ tenantId, kind, callback }: ReceiveClick): Promise<void> {
    const platform = this.platforms[kind];
    const verified = (await this.channels.withSecrets(tenantId, { kind })).filter(({ secrets }) =>
      platform.verifies(secrets, callback),
    );
    const [first] = verified;
    if (!first) throw new Refusal('unauthenticated', 'This callback is not signed by any channel of this tenant.');
    const click = platform.clickOf(callback.body);
    if (!click) return;

    const reply = await this.answer(tenantId, kind, verified, click).catch((error: unknown) => {
      if (error instanceof Refusal && error.status < 500) return error.message;
      throw error;
    });
    // The platform wants its own answer within three seconds, so this one is not waited for.
    platform
      .reply(first.secrets, click, reply)
      .catch((error: unknown) => this.telemetry.logger.warn({ err: error }, 'could not reply to a click'));
  }

  private async answer(
    tenantId: string,
    via: string,
    verified: ChannelWithSecrets[],
    { userId, approvalId, choice }: Click,
  ): Promise<string> {
    const person = (id: string): Actor => ({ type: 'person', id, key_id: null, via });
    const stranger = person(`${via}:${userId}`);
    const { fleet } = await this.approvals.read({ tenantId, actor: stranger, fleet: null }, approvalId);
    const named = await this.database.tenant(tenantId, async (db) => {
      await refuseUnlessActive(db);
      const found = [];
      for (const channel of verified.filter((each) => (each.fleet ?? fleet) === fleet)) {
        const name = Object.hasOwn(channel.approvers, userId) ? channel.approvers[userId] : undefined;
        if (name !== undefined) found.push({ name, ...(await findChatAnswerer(db, channel, name, fleet)) });
      }
      return found;
    });
    const [first] = named;
    if (!first) {
      await this.log.transact(tenantId, (tx) => tx.append(stranger, clickRefused({ approval_id: approvalId, fleet })));
      return 'You are not one of the approvers named for this channel.';
    }
    // One account is one person, whatever each channel calls them.
    const holders = named.flatMap(({ party }) => party.holders);
    const aliases = [...holders.flatMap(({ name, aliases = [] }) => [name, ...aliases]), stranger.id];
    const party = { ...first.party, holders: [{ name: first.name, aliases }] };
    const groups = named.flatMap((each) => each.groups);
    const answerer = { tenantId, actor: person(first.name), fleet, groups, party };
    return approvalOutcome(await this.answers.give(answerer, approvalId, { choice }));
  }
}
