/** The log. */
import { Controller, Get, Query } from '@nestjs/common';
import { ListEvents } from '#compliance';
import { EventQuery, LogEvent, pageOf } from '#contract';
import type { Principal } from '#tenancy';
import { Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1')
export class EventsController extends BusController {
  @Get('events')
  @Route({ allow: 'auditor', summary: 'Read the log', returns: pageOf(LogEvent) })
  list(@Who() who: Principal, @Query({ schema: EventQuery }) query: EventQuery) {
    return this.queries.execute(new ListEvents(who, query));
  }
}

export const complianceControllers = [EventsController];
