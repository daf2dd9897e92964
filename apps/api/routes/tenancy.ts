/** Tenants, fleets and keys. */
import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import {
  CreatedTenant,
  Fleet,
  FleetChange,
  FleetsQuery,
  Freeze,
  IssuedKey,
  Key,
  LimitsChange,
  LimitsInForce,
  ManagedTenant,
  NewFleet,
  NewKey,
  NewSuspension,
  NewTenant,
  pageOf,
  PageQuery,
  StandingFreeze,
} from '#contract';
import {
  ChangeFleet,
  ChangeTenant,
  CloseFleet,
  CreateTenant,
  DeleteTenant,
  GetLimits,
  GetTenant,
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
  @Route({ allow: 'operator', summary: 'List the tenants', returns: pageOf(ManagedTenant) })
  list() {
    return this.queries.execute(new ListTenants());
  }

  @Get(':id')
  @Route({ allow: 'operator', summary: 'Read a tenant, also while it is being deleted', returns: ManagedTenant })
  get(@Id() id: string) {
    return this.queries.execute(new GetTenant(id));
  }

  @Delete(':id')
  @Route({ allow: 'operator', summary: 'Delete a tenant: its keys stop at once, and a job removes all that it stored' })
  delete(@Id() id: string) {
    return this.commands.execute(new DeleteTenant(id));
  }

  @Put(':id/suspension')
  @Route({
    allow: 'operator',
    summary: "Refuse all of a tenant's requests, at once on every replica, and deny its pending approvals",
    returns: ManagedTenant,
  })
  suspend(@Id() id: string, @Body({ schema: NewSuspension }) { reason }: NewSuspension) {
    return this.commands.execute(new ChangeTenant(id, { type: 'suspend', reason }));
  }

  @Delete(':id/suspension')
  @Route({ allow: 'operator', summary: 'Resume a suspended tenant', returns: ManagedTenant })
  resume(@Id() id: string) {
    return this.commands.execute(new ChangeTenant(id, { type: 'resume' }));
  }

  @Patch(':id/limits')
  @Route({ allow: 'operator', summary: "Change a tenant's limits, on every replica", returns: ManagedTenant })
  limit(@Id() id: string, @Body({ schema: LimitsChange }) limits: LimitsChange) {
    return this.commands.execute(new ChangeTenant(id, { type: 'limit', limits }));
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
  list(@Who() who: Principal, @Query({ schema: FleetsQuery }) query: FleetsQuery) {
    return this.queries.execute(new ListFleets(who, query));
  }

  @Get('limits')
  @Route({
    allow: 'admin',
    summary: "The tenant's limits, and how many fleets and keys count against them; for the organisation's admins",
    returns: LimitsInForce,
  })
  limits(@Who() who: Principal) {
    return this.queries.execute(new GetLimits(who));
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

  @Delete('fleets/:fleet')
  @Route({
    allow: 'admin',
    summary: "Close a fleet for good: its keys stop at once, and its history stays; for the organisation's admins",
  })
  close(@Who() who: Principal, @Param('fleet') fleet: string) {
    return this.commands.execute(new CloseFleet(who, fleet));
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
