/** Masking a value, and the sandbox's settings. */
import { Body, Controller, Get, Post } from '@nestjs/common';
import { Redaction, RedactionRequest, Sandbox } from '#contract';
import { GetSandbox, RedactValue } from '#decisions';
import type { Principal } from '#tenancy';
import { Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

@Controller('v1')
export class GuardsController extends BusController {
  @Post('redactions')
  @Route({ allow: 'any', summary: 'Mask the credentials in a JSON value', returns: Redaction, bodyLimit: 8 << 20 })
  redact(@Who() who: Principal, @Body({ schema: RedactionRequest }) { value }: RedactionRequest) {
    return this.queries.execute(new RedactValue(who, value));
  }

  @Get('sandbox')
  @Route({ allow: 'any', summary: 'The container settings that the policy asks for', returns: Sandbox })
  sandbox(@Who() who: Principal) {
    return this.queries.execute(new GetSandbox(who));
  }
}
