/** What ran: agents' reports, the discrepancies that they show, and sessions. */
import { Body, Controller, Delete, Get, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { EraseDiscrepancy, GetSession, ListDiscrepancies, ListSessions } from '#compliance';
import {
  Discrepancy,
  DiscrepancyQuery,
  maxJsonValues,
  OutcomeReceipt,
  OutcomeReport,
  pageOf,
  SessionEntry,
  SessionQuery,
  SessionStory,
  SessionStoryQuery,
} from '#contract';
import { ReportOutcome } from '#outcomes';
import type { Principal } from '#tenancy';
import { Id, Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1')
export class OutcomesController extends BusController {
  /** It is as busy as the route of decisions, and sends its own reply for the same reason. */
  @Post('outcomes')
  @Route({
    allow: 'agent',
    summary: "Report what became of one of this key's calls; safe to repeat",
    returns: OutcomeReceipt,
    maxValues: maxJsonValues.action,
    fenced: true,
    ownRate: true,
  })
  async report(
    @Who() who: Principal,
    @Body({ schema: OutcomeReport }) report: OutcomeReport,
    @Res() reply: FastifyReply,
  ) {
    void reply.send(await this.commands.execute(new ReportOutcome(who, report)));
  }

  @Get('discrepancies')
  @Route({ allow: 'auditor', summary: 'List what ran otherwise than it was allowed to', returns: pageOf(Discrepancy) })
  discrepancies(@Who() who: Principal, @Query({ schema: DiscrepancyQuery }) query: DiscrepancyQuery) {
    return this.queries.execute(new ListDiscrepancies(who, query));
  }

  @Delete('discrepancies/:id')
  @Route({ allow: 'admin', summary: 'Erase the record of a call that ran unasked' })
  erase(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new EraseDiscrepancy(who, id));
  }

  @Get('sessions')
  @Route({
    allow: 'auditor',
    summary: 'List sessions, the latest active first; a page may be short while `next` is not null',
    returns: pageOf(SessionEntry),
  })
  sessions(@Who() who: Principal, @Query({ schema: SessionQuery }) query: SessionQuery) {
    return this.queries.execute(new ListSessions(who, query));
  }

  @Get('sessions/:session')
  @Route({ allow: 'auditor', summary: "Read a session's decisions in order, with what ran", returns: SessionStory })
  session(
    @Who() who: Principal,
    @Param('session') session: string,
    @Query({ schema: SessionStoryQuery }) query: SessionStoryQuery,
  ) {
    return this.queries.execute(new GetSession(who, { ...query, session }));
  }
}
