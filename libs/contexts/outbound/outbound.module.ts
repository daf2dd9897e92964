/** Wires up outbound calls, with the operator's ranges and proxy. */
import { Module } from '@nestjs/common';
import { checkSsrfExemption } from '#engine';
import { Settings } from '#settings';
import { Telemetry } from '#telemetry';
import { GuardedHttp } from './guarded-http.js';
import { realNetwork } from './network.js';
import { ProxyRoutes } from './proxy-routes.js';

function guardedHttp({ allowedRanges, proxy }: Settings, { logger }: Telemetry): GuardedHttp {
  const fault = allowedRanges.map(checkSsrfExemption).find(Boolean);
  if (fault) throw new Error(`GATEHOUSE_WEBHOOK_ALLOWED_RANGES: ${fault}`);
  const routes = new ProxyRoutes(proxy);
  // Not fatal: the variable may be meant for other programs, and many servers call nobody.
  for (const warning of routes.faults) logger.warn(warning);
  return new GuardedHttp(allowedRanges, realNetwork, routes);
}

@Module({
  providers: [{ provide: GuardedHttp, useFactory: guardedHttp, inject: [Settings, Telemetry] }],
  exports: [GuardedHttp],
})
export class OutboundModule {}
