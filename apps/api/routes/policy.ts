/** Policies, their revisions, and backtests. */
import { Body, Controller, Get, Headers, Param, Post, Put, Query, Res } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { GetDecision } from '#compliance';
import {
  Backtest,
  DecidingRule,
  EffectiveLayers,
  EffectivePolicy,
  EffectivePolicyQuery,
  FlipInPath,
  FlippedDecision,
  LayersPublication,
  LayersValidation,
  ListedLayer,
  ListedRevision,
  NewBacktest,
  NewDiff,
  NewEnforcement,
  NewLayers,
  NewPolicy,
  pageOf,
  PageQuery,
  PolicyDiff,
  PolicyDraft,
  Publication,
  RevisionInPath,
  RevisionsQuery,
  Rollback,
  StoredPolicy,
  Validation,
} from '#contract';
import { policyJsonSchema } from '#policy';
import {
  DiffPolicy,
  EnforcePolicy,
  GetBacktest,
  GetDecidingRule,
  GetEffectivePolicy,
  GetPolicy,
  ListFlipped,
  ListLayers,
  ListRevisions,
  PublishLayers,
  PublishPolicy,
  RequestBacktest,
  RollBackPolicy,
  ValidateLayers,
  ValidatePolicy,
} from '#publishing';
import type { Principal } from '#tenancy';
import { Id, Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

/** A policy's own limits, and room for JSON's escapes. */
const bodyLimit = 64 << 20;

const readers = ['author', 'auditor'] as const;

const Reply = () => Res({ passthrough: true });
const IfMatch = () => Headers('if-match');

const Conditional = () =>
  ApiHeader({ name: 'if-match', required: false, description: 'A revision; 412 if the layer has changed since.' });

function tagged<Answer extends { revision: number }>(reply: FastifyReply, answer: Answer): Answer {
  reply.header('etag', `"${answer.revision}"`);
  return answer;
}

@Controller('v1/policy')
class PolicyController extends BusController {
  @Get()
  @Route({ allow: readers, summary: "Read the organisation's policy, with its ETag", returns: StoredPolicy })
  async get(@Who() who: Principal, @Reply() reply: FastifyReply) {
    return tagged(reply, await this.queries.execute(new GetPolicy(who, { fleet: null })));
  }

  @Put()
  @Conditional()
  @Route({
    allow: 'author',
    summary: "Publish the organisation's policy",
    returns: Publication,
    idempotent: true,
    bodyLimit,
  })
  async publish(
    @Who() who: Principal,
    @Body({ schema: NewPolicy }) policy: NewPolicy,
    @Reply() reply: FastifyReply,
    @IfMatch() ifMatch?: string,
  ) {
    return tagged(reply, await this.commands.execute(new PublishPolicy(who, null, policy, { ifMatch })));
  }

  @Post('validations')
  @Route({
    allow: 'author',
    summary: 'Check a draft as a publication would, and change nothing',
    returns: Validation,
    bodyLimit,
  })
  validate(@Who() who: Principal, @Body({ schema: PolicyDraft }) draft: PolicyDraft) {
    return this.queries.execute(new ValidatePolicy(who, draft));
  }

  @Get('layers')
  @Route({ allow: readers, summary: 'List the layers, each with its revision in force', returns: pageOf(ListedLayer) })
  layers(@Who() who: Principal) {
    return this.queries.execute(new ListLayers(who));
  }

  @Put('layers')
  @Conditional()
  @Route({
    allow: 'author',
    summary: 'Publish several layers as one change: all of them, or none',
    returns: LayersPublication,
    idempotent: true,
    bodyLimit,
  })
  async publishLayers(
    @Who() who: Principal,
    @Body({ schema: NewLayers }) change: NewLayers,
    @Reply() reply: FastifyReply,
    @IfMatch() ifMatch?: string,
  ) {
    return tagged(reply, await this.commands.execute(new PublishLayers(who, change, ifMatch)));
  }

  @Post('layers/validations')
  @Route({
    allow: 'author',
    summary: 'Check several layers together as their publication would, and change nothing',
    returns: LayersValidation,
    bodyLimit,
  })
  validateLayers(@Who() who: Principal, @Body({ schema: NewLayers }) change: NewLayers) {
    return this.queries.execute(new ValidateLayers(who, change));
  }

  @Post('diffs')
  @Route({
    allow: readers,
    summary: 'Compare two revisions, or a revision with a draft',
    returns: PolicyDiff,
    bodyLimit,
  })
  diff(@Who() who: Principal, @Body({ schema: NewDiff }) diff: NewDiff) {
    return this.queries.execute(new DiffPolicy(who, diff));
  }

  @Post('rollbacks')
  @Conditional()
  @Route({
    allow: 'author',
    summary: "Publish an earlier revision's text again",
    returns: Publication,
    idempotent: true,
  })
  async rollBack(
    @Who() who: Principal,
    @Body({ schema: Rollback }) rollback: Rollback,
    @Reply() reply: FastifyReply,
    @IfMatch() ifMatch?: string,
  ) {
    return tagged(reply, await this.commands.execute(new RollBackPolicy(who, rollback, ifMatch)));
  }

  @Post('enforcements')
  @Route({
    allow: 'author',
    summary: 'Publish a layer again, with a monitored rule, the whole of it or a ruleset enforced',
    returns: Publication,
  })
  async enforce(
    @Who() who: Principal,
    @Body({ schema: NewEnforcement }) wanted: NewEnforcement,
    @Reply() reply: FastifyReply,
  ) {
    return tagged(reply, await this.commands.execute(new EnforcePolicy(who, wanted)));
  }

  @Get('revisions')
  @Route({
    allow: readers,
    summary: 'List the revisions of every layer, newest first',
    returns: pageOf(ListedRevision),
  })
  revisions(@Who() who: Principal, @Query({ schema: RevisionsQuery }) query: RevisionsQuery) {
    return this.queries.execute(new ListRevisions(who, query));
  }

  @Get('revisions/:revision')
  @Route({ allow: readers, summary: 'Read one revision', returns: StoredPolicy })
  revision(@Who() who: Principal, @Param('revision', { schema: RevisionInPath }) revision: number) {
    return this.queries.execute(new GetPolicy(who, { revision }));
  }

  @Get('effective')
  @Route({
    allow: readers,
    summary: "Read what the organisation's layer alone puts in force",
    returns: EffectiveLayers,
  })
  effective(@Who() who: Principal, @Query({ schema: EffectivePolicyQuery }) query: EffectivePolicyQuery) {
    return this.queries.execute(new GetEffectivePolicy(who, null, query));
  }

  @Post('backtests')
  @Route({
    allow: 'author',
    summary: 'Replay recorded decisions against a draft',
    returns: Backtest,
    status: 202,
    idempotent: true,
    bodyLimit,
  })
  startBacktest(@Who() who: Principal, @Body({ schema: NewBacktest }) backtest: NewBacktest) {
    return this.commands.execute(new RequestBacktest(who, backtest));
  }

  @Get('backtests/:id')
  @Route({ allow: 'author', summary: "Read a backtest's progress or report", returns: Backtest })
  backtest(@Who() who: Principal, @Id() id: string) {
    return this.queries.execute(new GetBacktest(who, id));
  }

  @Get('backtests/:id/flips/:flip')
  @Route({
    allow: 'author',
    summary: "List the decisions of one of a report's flips, counted from 0",
    returns: pageOf(FlippedDecision),
  })
  flipped(
    @Who() who: Principal,
    @Id() id: string,
    @Param('flip', { schema: FlipInPath }) flip: number,
    @Query({ schema: PageQuery }) page: PageQuery,
  ) {
    return this.queries.execute(new ListFlipped(who, id, flip, page));
  }
}

@Controller('v1/decisions')
class DecidingRuleController extends BusController {
  @Get(':id/rule')
  @Route({
    allow: 'auditor',
    summary: 'Find the layer, revision and line of the rule that decided, and of one that would have',
    returns: DecidingRule,
  })
  async rule(@Who() who: Principal, @Id() id: string) {
    return this.queries.execute(new GetDecidingRule(who, await this.queries.execute(new GetDecision(who, id))));
  }
}

@Controller('v1/fleets/:fleet')
class FleetPolicyController extends BusController {
  @Get('policy')
  @Route({ allow: readers, summary: "Read a fleet's own layer, with its ETag", returns: StoredPolicy })
  async get(@Who() who: Principal, @Param('fleet') fleet: string, @Reply() reply: FastifyReply) {
    return tagged(reply, await this.queries.execute(new GetPolicy(who, { fleet })));
  }

  @Put('policy')
  @Conditional()
  @Route({ allow: 'author', summary: "Publish a fleet's layer", returns: Publication, idempotent: true, bodyLimit })
  async publish(
    @Who() who: Principal,
    @Param('fleet') fleet: string,
    @Body({ schema: NewPolicy }) policy: NewPolicy,
    @Reply() reply: FastifyReply,
    @IfMatch() ifMatch?: string,
  ) {
    return tagged(reply, await this.commands.execute(new PublishPolicy(who, fleet, policy, { ifMatch })));
  }

  @Get('effective-policy')
  @Route({
    allow: readers,
    summary: 'Read what is in force for a fleet, with the origin of each rule',
    returns: EffectivePolicy,
  })
  effective(
    @Who() who: Principal,
    @Param('fleet') fleet: string,
    @Query({ schema: EffectivePolicyQuery }) query: EffectivePolicyQuery,
  ) {
    return this.queries.execute(new GetEffectivePolicy(who, fleet, query));
  }
}

@Controller()
class PolicySchemaController {
  @Get('policy.schema.json')
  @Route({ allow: 'public', summary: 'The JSON Schema of a policy document, for editors', status: 200 })
  schema() {
    return policyJsonSchema;
  }
}

export const policyControllers = [
  PolicyController,
  FleetPolicyController,
  DecidingRuleController,
  PolicySchemaController,
];
