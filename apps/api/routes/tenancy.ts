/** Tenants, fleets and keys. */
import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import {
  CreatedTenant,
  Fleet,
  FleetChange,
  Freeze,
  IssuedKey,
  Key,
  NewFleet,
  NewKey,
  NewTenant,
  pageOf,
  PageQuery,
  StandingFreeze,
  Tenant,
} from '#contract';
import {
  ChangeFleet,
  CreateTenant,
  IssueKey,
  LabelFleet,
  ListFleets,
  ListFreezes,
  ListKeys,
  ListTenants,
  RecoverTenant,
  RevokeKey,
  type Principal,
} from '#tenancy';
import { Id, Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1/tenants')
export class TenantsController extends BusController {
  @Post()
  @Route({
    allow: 'operator',
    summary: 'Create a tenant, with the fleet `default` and an admin key',
    returns: CreatedTenant,
    status: 201,
  })
  create(@Body({ schema: NewTenant }) { name }: NewTenant) {
    return this.commands.execute(new CreateTenant(name));
  }

  @Get()
  @Route({ allow: 'operator', summary: 'List the tenants', returns: pageOf(Tenant) })
  list() {
    return this.queries.execute(new ListTenants());
  }

  @Post(':id/admin-keys')
  @Route({
    allow: 'operator',
    summary: 'Issue an admin key to a tenant that has lost its own',
    returns: IssuedKey,
    status: 201,
  })
  recover(@Id() id: string) {
    return this.commands.execute(new RecoverTenant(id));
  }
}

@Controller('v1')
export class FleetsController extends BusController {
  @Get('freezes')
  @Route({
    allow: ['approver', 'auditor'],
    summary: 'List the frozen fleets, with who froze each and why',
    returns: pageOf(StandingFreeze),
  })
  freezes(@Who() who: Principal) {
    return this.queries.execute(new ListFreezes(who));
  }

  @Get('fleets')
  @Route({ allow: 'admin', summary: 'List the fleets', returns: pageOf(Fleet) })
  list(@Who() who: Principal) {
    return this.queries.execute(new ListFleets(who));
  }

  @Post('fleets')
  @Route({ allow: 'admin', summary: 'Create a fleet', returns: Fleet, status: 201, idempotent: true })
  create(@Who() who: Principal, @Body({ schema: NewFleet }) { name }: NewFleet) {
    return this.commands.execute(new ChangeFleet(who, 'create-fleet', name));
  }

  @Patch('fleets/:fleet')
  @Route({
    allow: 'admin',
    summary: "Replace a fleet's labels, at once on every replica; for the organisation's admins",
    returns: Fleet,
    idempotent: true,
  })
  label(@Who() who: Principal, @Param('fleet') fleet: string, @Body({ schema: FleetChange }) { labels }: FleetChange) {
    return this.commands.execute(new LabelFleet(who, fleet, labels));
  }

  @Put('fleets/:fleet/freeze')
  @Route({
    allow: 'admin',
    summary: 'Deny everything that a fleet asks, and its pending approvals',
    returns: Fleet,
    idempotent: true,
  })
  freeze(@Who() who: Principal, @Param('fleet') fleet: string, @Body({ schema: Freeze }) { reason }: Freeze) {
    return this.commands.execute(new ChangeFleet(who, 'freeze', fleet, reason));
  }

  @Delete('fleets/:fleet/freeze')
  @Route({ allow: 'admin', summary: 'Lift a freeze', returns: Fleet, idempotent: true })
  unfreeze(@Who() who: Principal, @Param('fleet') fleet: string) {
    return this.commands.execute(new ChangeFleet(who, 'unfreeze', fleet));
  }
}

@Controller('v1/keys')
export class KeysController extends BusController {
  @Get()
  @Route({ allow: 'auditor', summary: 'List the issued keys, without their secrets', returns: pageOf(Key) })
  list(@Who() who: Principal, @Query({ schema: PageQuery }) page: PageQuery) {
    return this.queries.execute(new ListKeys(who, page));
  }

  @Post()
  @Route({
    allow: 'admin',
    summary: 'Issue a key, which is shown once',
    returns: IssuedKey,
    status: 201,
    idempotent: true,
  })
  issue(@Who() who: Principal, @Body({ schema: NewKey }) key: NewKey) {
    return this.commands.execute(new IssueKey(who, key));
  }

  @Delete(':id')
  @Route({
    allow: 'admin',
    summary: 'Revoke a key, at once on every replica; `Link` names the grants that its holder gave',
  })
  async revoke(@Who() who: Principal, @Id() id: string, @Res({ passthrough: true }) reply: FastifyReply) {
    await this.commands.execute(new RevokeKey(who, id));
    void reply.header('link', `</v1/keys/${id}/grants>; rel="related"`);
  }
}
