/** Asking for a verdict. */
import { Body, Controller, Get, Headers, Post, Res } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { CatalogueRule, Decision, Evaluation, EvaluationRequest, LiveRequest, maxJsonValues, pageOf } from '#contract';
import { EvaluateRequest, MakeDecision } from '#decisions';
import { catalogue } from '#engine';
import { LastRequests, type Principal } from '#tenancy';
import { idempotencyHeader, Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

const deadlineHeader = {
  name: 'gatehouse-deadline',
  required: false,
  description: 'Milliseconds since 1970. After that the answer is 408 and nothing is logged, since nobody is waiting.',
};

/**
 * The two busy routes send their own replies. Nest notes each reply that it sends in a WeakMap, which keeps the whole
 * request alive until a full garbage collection.
 */
@Controller('v1')
export class DecisionsController extends BusController {
  constructor(
    commands: CommandBus,
    queries: QueryBus,
    private readonly lastRequests: LastRequests,
  ) {
    super(commands, queries);
  }

  @Post('decisions')
  @Route({
    allow: 'agent',
    summary: 'Decide, and record the decision before answering',
    returns: Decision,
    fenced: true,
    maxValues: maxJsonValues.action,
  })
  @ApiHeader(idempotencyHeader)
  @ApiHeader(deadlineHeader)
  async decide(
    @Who() who: Principal,
    @Body({ schema: LiveRequest }) request: LiveRequest,
    @Res() reply: FastifyReply,
    @Headers('idempotency-key') key?: string,
  ) {
    const deadline = Number(reply.request.headers[deadlineHeader.name]) || undefined;
    void reply.send(await this.commands.execute(new MakeDecision(who, request, key, deadline)));
    this.lastRequests.note(who, reply.request.headers['user-agent'], request.agent);
  }

  @Post('evaluations')
  @Route({
    allow: 'any',
    summary: 'A dry run, which stores nothing and asks nobody',
    returns: Evaluation,
    maxValues: maxJsonValues.action,
  })
  async evaluate(
    @Who() who: Principal,
    @Body({ schema: EvaluationRequest }) request: EvaluationRequest,
    @Res() reply: FastifyReply,
  ) {
    void reply.send(await this.queries.execute(new EvaluateRequest(who, request)));
  }

  @Get('rules')
  @Route({ allow: 'any', summary: 'The catalogue of built-in rules', returns: pageOf(CatalogueRule) })
  rules() {
    return { items: catalogue, next: null };
  }
}
