/** Asking for a verdict. */
import { Body, Controller, Get, Headers, Post } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import { CatalogueRule, Decision, Evaluation, EvaluationRequest, LiveRequest, pageOf } from '#contract';
import { EvaluateRequest, MakeDecision } from '#decisions';
import { catalogue } from '#engine';
import type { Principal } from '#tenancy';
import { Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1')
export class DecisionsController extends BusController {
  @Post('decisions')
  @Route({
    allow: 'agent',
    summary: 'Decide, and record the decision before answering',
    returns: Decision,
    fenced: true,
  })
  @ApiHeader({
    name: 'idempotency-key',
    required: false,
    description: 'A retry within 24 hours gets the first answer.',
  })
  decide(
    @Who() who: Principal,
    @Body({ schema: LiveRequest }) request: LiveRequest,
    @Headers('idempotency-key') key?: string,
  ) {
    return this.commands.execute(new MakeDecision(who, request, key));
  }

  @Post('evaluations')
  @Route({ allow: 'any', summary: 'A dry run, which stores nothing and asks nobody', returns: Evaluation })
  evaluate(@Who() who: Principal, @Body({ schema: EvaluationRequest }) request: EvaluationRequest) {
    return this.queries.execute(new EvaluateRequest(who, request));
  }

  @Get('rules')
  @Route({ allow: 'any', summary: 'The catalogue of built-in rules', returns: pageOf(CatalogueRule) })
  rules() {
    return { items: catalogue, next: null };
  }
}
