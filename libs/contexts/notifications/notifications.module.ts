/** Wires up notifications. */
import { Module } from '@nestjs/common';
import { ApprovalsModule } from '#approvals';
import { OutboundModule } from '#outbound';
import { EventLog } from '#platform';
import {
  CreateChannelHandler,
  EnableChannelHandler,
  ListChannelsHandler,
  RemoveChannelHandler,
} from './administration.js';
import { Alerts } from './alerts.js';
import { Attempts } from './attempts.js';
import { cascades } from './cascades.js';
import { Channels } from './channels.js';
import { Delivery } from './delivery.js';
import { Platforms } from './platforms/platforms.js';
import { notificationsProjection } from './projection.js';
import { ReceiveClickHandler } from './receive-click.js';
import { TestChannelHandler } from './test-channel.js';

@Module({
  imports: [ApprovalsModule, OutboundModule],
  providers: [
    Channels,
    Platforms,
    Attempts,
    Delivery,
    Alerts,
    CreateChannelHandler,
    RemoveChannelHandler,
    EnableChannelHandler,
    TestChannelHandler,
    ListChannelsHandler,
    ReceiveClickHandler,
  ],
})
export class NotificationsModule {
  constructor(log: EventLog) {
    log.project(notificationsProjection);
    log.react(...cascades);
  }
}
