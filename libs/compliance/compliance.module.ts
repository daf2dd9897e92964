/** Wires up compliance. */
import { Module } from '@nestjs/common';
import { ListEventsHandler } from './list-events.js';

@Module({ providers: [ListEventsHandler] })
export class ComplianceModule {}
