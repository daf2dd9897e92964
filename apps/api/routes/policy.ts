/** The policy. */
import { Body, Controller, Put } from '@nestjs/common';
import { z } from 'zod';
import { PublishPolicy } from '#publishing';
import type { Principal } from '#tenancy';
import { Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

const Publication = z.strictObject({ source: z.string(), files: z.record(z.string(), z.string()).optional() });

@Controller('v1')
export class PolicyController extends BusController {
  @Put('policy')
  @Route({ allow: 'admin', summary: "Publish the organisation's policy", returns: z.object({ revision: z.int() }), bodyLimit: 64 << 20 })
  publish(@Who() who: Principal, @Body({ schema: Publication }) document: z.infer<typeof Publication>) {
    return this.commands.execute(new PublishPolicy(who, null, document));
  }
}

export const policyControllers = [PolicyController];
