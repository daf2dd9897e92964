/** Who may talk to an agent. */
import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { GetPairing, IssuePairingCode, ListPairings, RedeemPairingCode, RevokePairing } from '#approvals';
import { NewPairing, NewPairingCode, pageOf, PageQuery, Pairing, PairingCode } from '#contract';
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
  @Route({ allow: 'admin', summary: 'Revoke a pairing' })
  revoke(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new RevokePairing(who, { id }));
  }

  @Delete('pairings/:platform/:user_id')
  @Route({ allow: 'admin', summary: "Revoke a person's pairings" })
  revokePerson(@Who() who: Principal, @Param('platform') platform: string, @Param('user_id') user_id: string) {
    return this.commands.execute(new RevokePairing(who, { platform, user_id }));
  }
}
