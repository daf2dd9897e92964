/** What an agent reports after a call, and the discrepancies between that and what it was told. */
import { z } from 'zod';
import { Time } from './lists.js';
import { Action, DecisionRequest, upTo } from './requests.js';
import { RuleRef, Verdict } from './verdicts.js';

export const ExecutionStatus = z
  .enum(['ran', 'failed', 'skipped'])
  .describe('`failed` was started and did not succeed. `skipped` was never started.');
export type ExecutionStatus = z.infer<typeof ExecutionStatus>;

const ExitCode = z
  .int()
  .min(-(2 ** 31))
  .max(2 ** 32 - 1);

const mostActions = 500;
const { call_id, session, agent } = DecisionRequest.shape;

export const OutcomeReport = z
  .strictObject({
    decision_id: z.guid().toLowerCase().optional(),
    call_id: call_id.describe("In place of `decision_id`: all of this key's decisions on that call."),
    session,
    status: ExecutionStatus,
    exit_code: ExitCode.optional(),
    action: Action.optional().describe('What really ran. It is stored, masked, only if it was not what was judged.'),
    actions: upTo(mostActions, Action).optional().describe('The same, for a call that did several things.'),
    agent: agent.describe('Who ran it, for a call that was never asked about.'),
  })
  .refine(({ decision_id, call_id }) => decision_id ?? call_id, {
    path: ['decision_id'],
    message: 'give the id of the decision, or the call_id that its request had',
  });
export type OutcomeReport = z.infer<typeof OutcomeReport>;

export const Execution = z.object({
  status: ExecutionStatus,
  exit_code: z.int().optional(),
  at: Time.describe('When it was reported.'),
});
export type Execution = z.infer<typeof Execution>;

export const DiscrepancyKind = z.enum([
  'ran_denied',
  'ran_unanswered',
  'ran_changed',
  'ran_unasked',
  'offline_differs',
]);
export type DiscrepancyKind = z.infer<typeof DiscrepancyKind>;

export const OutcomeReceipt = z.object({
  outcomes: z
    .array(Execution.omit({ at: true }).extend({ decision_id: z.string() }))
    .describe('What now stands for each decision that the report is about.'),
  discrepancies: z.array(z.object({ kind: DiscrepancyKind, decision_id: z.string().nullable() })),
});
export type OutcomeReceipt = z.infer<typeof OutcomeReceipt>;

export const Discrepancy = z.object({
  id: z.string(),
  seq: z.int(),
  at: Time,
  kind: DiscrepancyKind,
  decision_id: z.string().nullable().describe('Null for `ran_unasked`.'),
  fleet: z.string(),
  agent: z.string(),
  key_name: z.string(),
  session: z.string().optional(),
  session_digest: z.string().optional(),
  call_id: z.string().optional(),
  status: ExecutionStatus.optional().describe('Absent for `offline_differs`, which rests on no report.'),
  exit_code: z.int().optional(),
  action: Action.nullable().describe('What ran. Null if nobody asked, and the report did not say.'),
  other_actions: z.array(Action).describe('Up to 19 more things that the same call did unjudged.'),
  judged: Action.optional().describe('What was asked about, if something else ran.'),
  if_asked: z
    .object({ verdict: Verdict, rule: RuleRef.nullable() })
    .optional()
    .describe("The strictest verdict of a dry run of what ran unjudged. For `offline_differs`, the server's verdict."),
  offline_verdict: Verdict.optional().describe('For `offline_differs`: what the agent decided.'),
});
export type Discrepancy = z.infer<typeof Discrepancy>;

export const DiscrepancyCounts = z.record(DiscrepancyKind, z.int());
export type DiscrepancyCounts = z.infer<typeof DiscrepancyCounts>;
