/** Wires up outbound calls, with the ranges that the operator allows. */
import { Module } from '@nestjs/common';
import { checkSsrfExemption } from '#engine';
import { Settings } from '#settings';
import { GuardedHttp } from './guarded-http.js';

function guardedHttp({ allowedRanges }: Settings): GuardedHttp {
  const fault = allowedRanges.map(checkSsrfExemption).find(Boolean);
  if (fault) throw new Error(`GATEHOUSE_WEBHOOK_ALLOWED_RANGES: ${fault}`);
  return new GuardedHttp(allowedRanges);
}

@Module({ providers: [{ provide: GuardedHttp, useFactory: guardedHttp, inject: [Settings] }], exports: [GuardedHttp] })
export class OutboundModule {}
