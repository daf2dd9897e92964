/** The platforms, as the operator has set them up. */
import { Injectable } from '@nestjs/common';
import { Refusal, type Channel, type NewChannel } from '#contract';
import { GuardedHttp } from '#outbound';
import { Settings } from '#settings';
import { Vault } from '#platform';
import type { Connection, Platform } from './platform.js';
import { Slack } from './slack.js';
import { Telegram } from './telegram.js';
import { Webhook } from './webhook.js';

@Injectable()
export class Platforms {
  readonly slack: Slack;
  readonly telegram: Telegram;
  readonly webhook: Webhook;

  constructor(
    private readonly settings: Settings,
    private readonly vault: Vault,
    http: GuardedHttp,
  ) {
    const { slackApiUrl, telegramApiUrl } = settings.notifications;
    this.slack = new Slack(slackApiUrl);
    this.telegram = new Telegram(telegramApiUrl);
    this.webhook = new Webhook(http);
  }

  of(kind: Channel['kind']): Platform {
    return this[kind];
  }

  /** Tries the channel's credentials now, so that a wrong one is refused rather than found out at the first approval. */
  async connect(tenantId: string, channel: NewChannel): Promise<Connection> {
    if (channel.kind === 'webhook') return this.webhook.connect(channel);
    const { publicUrl } = this.settings;
    if (!publicUrl)
      throw new Refusal(
        'unprocessable',
        'Buttons need an address to call back. Ask the operator to set GATEHOUSE_PUBLIC_URL.',
      );
    const callbackUrl = `${publicUrl}/v1/callbacks/${channel.kind}/${tenantId}`;
    if (channel.kind === 'slack') return this.slack.connect(channel, callbackUrl);
    // A bot has one secret for all its channels, whenever each was added.
    return this.telegram.connect(channel, callbackUrl, this.vault.stableHash('telegram', tenantId, channel.bot_token));
  }
}
