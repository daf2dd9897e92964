/** Who may talk to an agent. */
import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import {
  GetPairing,
  GetSenderAccess,
  IssuePairingCode,
  LiftLockout,
  ListLockouts,
  ListPairings,
  RedeemPairingCode,
  RevokePairing,
} from '#approvals';
import {
  LockoutQuery,
  NewPairing,
  NewPairingCode,
  pageOf,
  PageQuery,
  Pairing,
  PairingCode,
  PairingLockout,
  SenderAccess,
  SenderQuery,
} from '#contract';
import type { Principal } from '#tenancy';
import { Id, Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1')
export class PairingsController extends BusController {
  @Post('pairing-codes')
  @Route({
    allow: 'admin',
    summary: 'Issue a code that pairs one person',
    returns: PairingCode,
    status: 201,
    idempotent: true,
  })
  issue(@Who() who: Principal, @Body({ schema: NewPairingCode }) wanted: NewPairingCode) {
    return this.commands.execute(new IssuePairingCode(who, wanted));
  }

  @Post('pairings')
  @Route({ allow: 'agent', summary: 'Redeem the code that a person sent to the agent', returns: Pairing, status: 201 })
  redeem(@Who() who: Principal, @Body({ schema: NewPairing }) attempt: NewPairing) {
    return this.commands.execute(new RedeemPairingCode(who, attempt));
  }

  @Get('pairings')
  @Route({ allow: 'admin', summary: 'List who is paired', returns: pageOf(Pairing) })
  list(@Who() who: Principal, @Query({ schema: PageQuery }) page: PageQuery) {
    return this.queries.execute(new ListPairings(who, page));
  }

  @Get('pairings/:id')
  @Route({ allow: 'admin', summary: 'Read a pairing', returns: Pairing })
  get(@Who() who: Principal, @Id() id: string) {
    return this.queries.execute(new GetPairing(who, { id }));
  }

  @Get('pairings/:platform/:user_id')
  @Route({ allow: 'admin', summary: "Read a person's oldest pairing", returns: Pairing })
  getPerson(@Who() who: Principal, @Param('platform') platform: string, @Param('user_id') user_id: string) {
    return this.queries.execute(new GetPairing(who, { platform, user_id }));
  }

  @Delete('pairings/:id')
  @Route({ allow: 'admin', summary: 'Revoke a pairing', idempotent: true })
  revoke(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new RevokePairing(who, { id }));
  }

  @Delete('pairings/:platform/:user_id')
  @Route({ allow: 'admin', summary: "Revoke a person's pairings", idempotent: true })
  revokePerson(@Who() who: Principal, @Param('platform') platform: string, @Param('user_id') user_id: string) {
    return this.commands.execute(new RevokePairing(who, { platform, user_id }));
  }

  @Get('senders/:platform/:user_id')
  @Route({
    allow: 'admin',
    summary: 'Say which pairings and policies let a person talk to agents',
    returns: SenderAccess,
  })
  sender(
    @Who() who: Principal,
    @Param('platform') platform: string,
    @Param('user_id') user_id: string,
    @Query({ schema: SenderQuery }) { without }: SenderQuery,
  ) {
    return this.queries.execute(new GetSenderAccess(who, { platform, user_id }, without));
  }

  @Get('pairing-lockouts')
  @Route({ allow: 'admin', summary: 'List the lockouts that wrong codes have caused', returns: pageOf(PairingLockout) })
  lockouts(@Who() who: Principal) {
    return this.queries.execute(new ListLockouts(who));
  }

  @Delete('pairing-lockouts')
  @Route({ allow: 'admin', summary: "Lift a platform's lockout, or all of them", idempotent: true })
  liftLockout(@Who() who: Principal, @Query({ schema: LockoutQuery }) { platform }: LockoutQuery) {
    return this.commands.execute(new LiftLockout(who, platform));
  }
}
