/** Approvals, grants and sessions. */
import { Body, Controller, Delete, Get, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import {
  AnswerApproval,
  EndSession,
  GetApproval,
  ListApprovals,
  ListGrants,
  RevokeGivenGrants,
  RevokeGrant,
  WithdrawApproval,
} from '#approvals';
import { Answer, Approval, ApprovalQuery, Grant, GrantQuery, pageOf, RevokedGrants, WaitQuery } from '#contract';
import type { Principal } from '#tenancy';
import { Id, Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

function hangUpOf({ raw }: FastifyReply): AbortSignal {
  if (raw.destroyed) return AbortSignal.abort();
  const connection = new AbortController();
  raw.once('close', () => connection.abort());
  return connection.signal;
}

@Controller('v1')
export class ApprovalsController extends BusController {
  @Get('approvals')
  @Route({ allow: ['approver', 'agent'], summary: 'List approvals; an agent sees its own', returns: pageOf(Approval) })
  list(@Who() who: Principal, @Query({ schema: ApprovalQuery }) query: ApprovalQuery) {
    return this.queries.execute(new ListApprovals(who, query));
  }

  @Get('approvals/:id')
  @Route({ allow: ['approver', 'agent'], summary: 'Read an approval, or wait for its outcome', returns: Approval })
  get(
    @Who() who: Principal,
    @Id() id: string,
    @Query({ schema: WaitQuery }) { wait }: WaitQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return this.queries.execute(new GetApproval(who, id, wait, hangUpOf(reply)));
  }

  @Post('approvals/:id/answer')
  @Route({
    allow: 'approver',
    summary: 'Answer an approval; 409 if it is already settled',
    returns: Approval,
    idempotent: true,
  })
  answer(@Who() who: Principal, @Id() id: string, @Body({ schema: Answer }) answer: Answer) {
    return this.commands.execute(new AnswerApproval(who, id, answer));
  }

  @Delete('approvals/:id')
  @Route({
    allow: 'agent',
    summary: "Withdraw this key's own request; 409 if it is already settled",
    returns: Approval,
  })
  withdraw(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new WithdrawApproval(who, id));
  }

  @Get('grants')
  @Route({
    allow: ['approver', 'auditor'],
    summary: 'List what `session` and `always` left standing',
    returns: pageOf(Grant),
  })
  grants(@Who() who: Principal, @Query({ schema: GrantQuery }) query: GrantQuery) {
    return this.queries.execute(new ListGrants(who, query));
  }

  @Get('grants/:id/overlaps')
  @Route({
    allow: ['approver', 'auditor'],
    summary: 'List the other grants that allow all or part of what this one does',
    returns: pageOf(Grant),
  })
  overlaps(@Who() who: Principal, @Id() id: string, @Query({ schema: GrantQuery }) query: GrantQuery) {
    return this.queries.execute(new ListGrants(who, query, { overlaps: id }));
  }

  @Delete('grants/:id')
  @Route({ allow: 'approver', summary: 'Revoke a grant, at once on every replica', idempotent: true })
  revoke(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new RevokeGrant(who, id));
  }

  @Get('keys/:id/grants')
  @Route({ allow: 'auditor', summary: "List the standing grants that a key's holder gave", returns: pageOf(Grant) })
  givenGrants(@Who() who: Principal, @Id() id: string, @Query({ schema: GrantQuery }) query: GrantQuery) {
    return this.queries.execute(new ListGrants(who, query, { keyId: id }));
  }

  @Delete('keys/:id/grants')
  @Route({ allow: 'admin', summary: "Revoke the standing grants that a key's holder gave", returns: RevokedGrants })
  revokeGiven(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new RevokeGivenGrants(who, 'key', id));
  }

  @Delete('people/:id/grants')
  @Route({ allow: 'admin', summary: 'Revoke the standing grants that a person gave', returns: RevokedGrants })
  revokeOfPerson(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new RevokeGivenGrants(who, 'person', id));
  }

  @Delete('sessions/:session')
  @Route({
    allow: ['approver', 'agent'],
    summary: 'End a session, and with it its grants; an agent ends its own, and withdraws what waits in it',
  })
  endSession(@Who() who: Principal, @Param('session') session: string) {
    return this.commands.execute(new EndSession(who, session));
  }
}
