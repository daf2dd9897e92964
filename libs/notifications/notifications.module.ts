/** Wires up notifications. */
import { Module } from '@nestjs/common';
import { EventLog } from '#store';
import { CreateChannelHandler, ListChannelsHandler, RemoveChannelHandler } from './administration.js';
import { Channels } from './channels.js';
import { Delivery } from './delivery.js';
import { Platforms } from './platforms/platforms.js';
import { notificationsProjection } from './projection.js';
import { ReceiveClickHandler } from './receive-click.js';

@Module({
  providers: [
    Channels,
    Platforms,
    Delivery,
    CreateChannelHandler,
    RemoveChannelHandler,
    ListChannelsHandler,
    ReceiveClickHandler,
  ],
})
export class NotificationsModule {
  constructor(log: EventLog) {
    log.project(notificationsProjection);
  }
}
