/** Identity settings, workloads' tokens, people, and the inventory of agents. */
import { Body, Controller, Delete, Get, Header, Headers, Ip, Post, Put, Query, Res } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import {
  IdentityChange,
  IdentitySettings,
  InventoryEntry,
  InventoryQuery,
  IssuedKey,
  IssuerTest,
  NewOwnKey,
  pageOf,
  PageQuery,
  Person,
  RoleMapping,
  ShortLivedKey,
  TokenExchange,
} from '#contract';
import { Settings } from '#settings';
import {
  ChangeIdentitySettings,
  EndAccess,
  ExchangeToken,
  GetIdentitySettings,
  IssueOwnKey,
  ListAgents,
  ListPeople,
  ListRoles,
  RevokeOwnKey,
  TestIssuers,
  type Principal,
} from '#tenancy';
import { redirectUri } from '../http/public-url.js';
import { Id, people, Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1/identity')
export class IdentityController extends BusController {
  constructor(
    commands: CommandBus,
    queries: QueryBus,
    private readonly settings: Settings,
  ) {
    super(commands, queries);
  }

  @Get()
  @Route({
    allow: 'admin',
    summary: "Read the identity settings; for the organisation's admins",
    returns: IdentitySettings,
  })
  async get(@Who() who: Principal, @Res({ passthrough: true }) reply: FastifyReply) {
    return this.shown(who, reply, await this.queries.execute(new GetIdentitySettings(who)));
  }

  @Put()
  @Route({
    allow: 'admin',
    summary: "Replace the identity settings; for the organisation's admins",
    returns: IdentitySettings,
  })
  @ApiHeader({ name: 'if-match', required: false, description: 'A revision; 412 if the settings have changed since.' })
  async put(
    @Who() who: Principal,
    @Body({ schema: IdentityChange }) change: IdentityChange,
    @Res({ passthrough: true }) reply: FastifyReply,
    @Headers('if-match') ifMatch?: string,
  ) {
    return this.shown(who, reply, await this.commands.execute(new ChangeIdentitySettings(who, change, ifMatch)));
  }

  @Post('tests')
  @Route({ allow: 'admin', summary: "Try to read each issuer's settings and keys", returns: pageOf(IssuerTest) })
  test(@Who() who: Principal) {
    return this.commands.execute(new TestIssuers(who));
  }

  private shown(
    { tenantId }: Principal,
    reply: FastifyReply,
    settings: Omit<IdentitySettings, 'redirect_uri'>,
  ): IdentitySettings {
    reply.header('etag', `"${settings.revision}"`);
    return { ...settings, redirect_uri: redirectUri(reply.request, this.settings, tenantId) };
  }
}

@Controller('v1')
export class PeopleController extends BusController {
  @Get('roles')
  @Route({ allow: 'auditor', summary: 'List which groups give which roles', returns: pageOf(RoleMapping) })
  roles(@Who() who: Principal) {
    return this.queries.execute(new ListRoles(who));
  }

  @Get('people')
  @Route({
    allow: 'auditor',
    summary: 'List who has signed in, with their roles and sign-ins',
    returns: pageOf(Person),
  })
  list(@Who() who: Principal, @Query({ schema: PageQuery }) page: PageQuery) {
    return this.queries.execute(new ListPeople(who, page));
  }

  @Delete('people/:id')
  @Route({ allow: 'admin', summary: "End a person's sign-ins and their own agents' keys, at once on every replica" })
  end(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new EndAccess(who, id));
  }
}

@Controller('v1')
export class AgentsController extends BusController {
  @Post('tenants/:tenant/tokens')
  @Route({
    allow: 'public',
    anonymous: 'exchange',
    bodyLimit: 64 * 1024,
    summary: "Exchange a workload's token for a short-lived agent key",
    returns: ShortLivedKey,
  })
  @Header('cache-control', 'no-store')
  exchange(
    @Id('tenant') tenantId: string,
    @Body({ schema: TokenExchange }) { subject_token }: TokenExchange,
    @Ip() address: string,
  ) {
    return this.commands.execute(new ExchangeToken(tenantId, subject_token, address));
  }

  @Get('agents')
  @Route({ allow: 'auditor', summary: 'List the agents, with when each last asked', returns: pageOf(InventoryEntry) })
  list(@Who() who: Principal, @Query({ schema: InventoryQuery }) query: InventoryQuery) {
    return this.queries.execute(new ListAgents(who, query, 'all'));
  }

  @Get('me/agents')
  @Route({ allow: people, summary: "List the signed-in person's own agents", returns: pageOf(InventoryEntry) })
  listOwn(@Who() who: Principal, @Query({ schema: InventoryQuery }) query: InventoryQuery) {
    return this.queries.execute(new ListAgents(who, query, 'own'));
  }

  @Post('me/agents')
  @Route({
    allow: people,
    summary: "Get a key for one's own agent, as a signed-in developer",
    returns: IssuedKey,
    status: 201,
    idempotent: true,
  })
  issueOwn(@Who() who: Principal, @Body({ schema: NewOwnKey }) wanted: NewOwnKey) {
    return this.commands.execute(new IssueOwnKey(who, wanted));
  }

  @Delete('me/agents/:id')
  @Route({ allow: people, summary: "Revoke the key of one's own agent" })
  revokeOwn(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new RevokeOwnKey(who, id));
  }
}
