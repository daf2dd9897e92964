/** Wires up notifications. */
import { Module } from '@nestjs/common';

@Module({})
export class NotificationsModule {}
