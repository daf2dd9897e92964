/** What agents report after their calls, and the discrepancies between that and their verdicts. */
export { DiscrepancyCounter } from './discrepancy-counter.js';
export { discrepancyFound, outcomeReported, type Found, type Reported } from './events.js';
export { OutcomesModule } from './outcomes.module.js';
export { forgetOutcomes } from './projection.js';
export { ReportOutcome } from './report-outcome.js';
export * from './repository.js';
