/** What an agent says became of a call, and what was wrong with that. Both are erased with their decision. */
import { z } from 'zod';
import { Action, Discrepancy, DiscrepancyKind, ExecutionStatus } from '#contract';
import { defineEvent } from '#platform';

const Reported = z.object({
  decision_id: z.string(),
  decision_seq: z.int(),
  fleet: z.string(),
  status: ExecutionStatus,
  exit_code: z.int().optional(),
});
export type Reported = z.infer<typeof Reported>;

export const outcomeReported = defineEvent('outcome.reported', Reported, { erasable: true });

/** Every text in it is masked. */
const Found = Reported.partial({ decision_id: true, decision_seq: true, status: true }).extend({
  ...Discrepancy.pick({ session: true, session_digest: true, call_id: true, if_asked: true, offline_verdict: true })
    .shape,
  kind: DiscrepancyKind,
  agent: z.string().optional(),
  /** What ran and was not judged. */
  actions: z.array(Action).optional(),
});
export type Found = z.infer<typeof Found>;

/** The first release would erase a decision and leave this. */
export const discrepancyFound = defineEvent('discrepancy.found', Found, { erasable: true, format: () => 2 });
