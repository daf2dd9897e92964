/** The installation's root keys, and the signing keys that they give a tenant. */
import { Controller, Get, Post } from '@nestjs/common';
import { ListRootKeys, ListSigningKeys, RotateRootKey } from '#compliance';
import { DatedSigningKey, pageOf, RootKeyState, Rotation } from '#contract';
import type { Principal } from '#tenancy';
import { Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1')
export class RootKeysController extends BusController {
  @Get('root-keys')
  @Route({ allow: 'operator', summary: 'List the root keys by number, oldest first', returns: pageOf(RootKeyState) })
  list() {
    return this.queries.execute(new ListRootKeys());
  }

  @Post('root-keys')
  @Route({
    allow: 'operator',
    summary: 'Rotate the root key; it answers once every process uses the new one',
    returns: Rotation,
    status: 201,
  })
  rotate() {
    return this.commands.execute(new RotateRootKey());
  }

  @Get('signing-keys')
  @Route({
    allow: 'auditor',
    summary: 'List every public key that has signed for this tenant, oldest first',
    returns: pageOf(DatedSigningKey),
  })
  signingKeys(@Who() who: Principal) {
    return this.queries.execute(new ListSigningKeys(who));
  }
}
