/** Masking a value, and the sandbox's settings, by the policy of the caller's fleet. */
import { Body, Controller, Get, Post } from '@nestjs/common';
import { Redaction, RedactionRequest, Sandbox } from '#contract';
import { redaction, sandboxOf } from '#engine';
import { ActivePolicies } from '#publishing';
import { defaultFleet, type Principal } from '#tenancy';
import { Route, Who } from '../http/route.js';

@Controller('v1')
class GuardsController {
  constructor(private readonly policies: ActivePolicies) {}

  @Post('redactions')
  @Route({ allow: 'any', summary: 'Mask the credentials in a JSON value', returns: Redaction, bodyLimit: 8 << 20 })
  async redact(@Who() who: Principal, @Body({ schema: RedactionRequest }) { value }: RedactionRequest) {
    return redaction(await this.guardsOf(who), value);
  }

  @Get('sandbox')
  @Route({ allow: 'any', summary: 'The container settings that the policy asks for', returns: Sandbox })
  async sandbox(@Who() who: Principal) {
    return sandboxOf((await this.guardsOf(who)).spec);
  }

  private async guardsOf({ tenantId, fleet, epoch }: Principal) {
    return (await this.policies.of(tenantId, fleet ?? defaultFleet, epoch)).policy.guards;
  }
}

export const redactionControllers = [GuardsController];
