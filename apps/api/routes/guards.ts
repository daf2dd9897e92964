/** Masking a value, and the sandbox's settings. */
import { Body, Controller, Get, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { maxBodyBytes, Redaction, RedactionRequest, Sandbox } from '#contract';
import { GetSandbox, RedactValue } from '#decisions';
import type { Principal } from '#tenancy';
import { textOf } from '../http/bodies.js';
import { Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1')
export class GuardsController extends BusController {
  @Post('redactions')
  @Route({
    allow: ['agent', 'approver', 'auditor'],
    summary: 'Mask the credentials in a JSON value',
    returns: Redaction,
    bodyLimit: maxBodyBytes.redaction,
    rawBody: true,
  })
  async redact(@Who() who: Principal, @Body({ schema: RedactionRequest }) body: Buffer, @Res() reply: FastifyReply) {
    const redaction = await this.queries.execute(new RedactValue(who, textOf(body)));
    void reply.type('application/json; charset=utf-8').send(redaction);
  }

  @Get('sandbox')
  @Route({
    allow: ['agent', 'approver', 'auditor'],
    summary: 'The container settings that the policy asks for',
    returns: Sandbox,
  })
  sandbox(@Who() who: Principal) {
    return this.queries.execute(new GetSandbox(who));
  }
}
