/** Wires up outcomes. */
import { Module } from '@nestjs/common';
import { DecisionsModule } from '#decisions';
import { EventLog } from '#platform';
import { SessionsModule } from '#sessions';
import { TenancyModule } from '#tenancy';
import { Calls } from './calls.js';
import { DiscrepancyCounter } from './discrepancy-counter.js';
import { outcomesProjection } from './projection.js';
import { ReportOutcomeHandler } from './report-outcome.js';
import { UnjudgedActions } from './unjudged.js';

@Module({
  imports: [TenancyModule, SessionsModule, DecisionsModule],
  providers: [Calls, DiscrepancyCounter, UnjudgedActions, ReportOutcomeHandler],
  exports: [DiscrepancyCounter],
})
export class OutcomesModule {
  constructor(log: EventLog) {
    log.project(outcomesProjection);
  }
}
