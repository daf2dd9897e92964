/** Finding past decisions, and reading the whole story of one. */
import { z } from 'zod';
import { Approval } from './approvals.js';
import { Review } from './decisions.js';
import { Actor, EventQuery, LogEvent } from './events.js';
import { Discrepancy, DiscrepancyKind, Execution, ExecutionStatus } from './executions.js';
import { PageQuery, Time } from './lists.js';
import { Action, DecisionRequest } from './requests.js';
import { FleetName } from './tenancy.js';
import { Finding, Judgement, RuleRef, Verdict, Would } from './verdicts.js';

export const TimeRange = z.strictObject({
  from: Time.optional().describe('The first moment that counts.'),
  to: Time.optional().describe('The first moment that no longer counts.'),
});
export type TimeRange = z.infer<typeof TimeRange>;

export const LogQuery = EventQuery.extend({ ...TimeRange.shape, fleet: FleetName.optional() });
export type LogQuery = z.infer<typeof LogQuery>;

const Term = z.string().min(1).max(256);

export const DecisionOutcome = z
  .enum(['allowed', 'blocked', 'pending', 'approved', 'denied', 'expired', 'withdrawn', 'handed_to_host'])
  .describe('`allowed` and `blocked` are the verdicts allow and deny. The others say what became of an ask.');
export type DecisionOutcome = z.infer<typeof DecisionOutcome>;

export const SearchedOutcome = z.enum([...DecisionOutcome.options, ...ExecutionStatus.options]);
export type SearchedOutcome = z.infer<typeof SearchedOutcome>;

export const DecisionFilter = TimeRange.extend({
  fleet: FleetName.optional(),
  agent: Term.optional().describe("The request's `agent`, or the key's name if it gave none."),
  agent_contains: Term.optional().describe("Part of the agent's name or of its key's, in any letter case."),
  session: Term.optional().describe("A session's name, or its `session_digest`."),
  key: Term.optional().describe('The name or the id of the key that asked.'),
  approver: Term.optional().describe('The name of somebody who approved or denied it, in any letter case.'),
  verdict: Verdict.optional(),
  outcome: z
    .preprocess(
      (given) =>
        [given].flat().flatMap((list) =>
          String(list)
            .split(',')
            .map((name) => name.trim()),
        ),
      z.array(SearchedOutcome),
    )
    .optional()
    .describe(
      'Any of these, separated by commas. `blocked,denied,expired` finds all that an agent was refused. `ran`, `failed` and `skipped` go by its report.',
    ),
  rule: Term.optional().describe('The id of the rule that decided, or a family such as `git.*`.'),
  would: Would.shape.verdict.optional().describe('What it would have got if everything monitored were enforced.'),
  would_rule: Term.optional().describe('The id of a monitored rule that would have made it stricter.'),
  kind: z.enum(['command', 'url', 'file', 'tool', 'container', 'message']).optional(),
  offline: z.enum(['true', 'false']).optional().describe('Whether the agent decided it by itself, during an outage.'),
  text: Term.optional().describe('Part of the masked action, in any letter case. It is not a pattern.'),
});
export type DecisionFilter = z.infer<typeof DecisionFilter>;

export const DecisionQuery = PageQuery.extend({
  ...DecisionFilter.shape,
  order: z.enum(['asc', 'desc']).default('desc'),
});
export type DecisionQuery = z.infer<typeof DecisionQuery>;

export const ErasedFromSpan = z
  .object({
    until: Time.nullable().describe('Retention has erased decisions of the span up to this moment.'),
    on_request: z.int().describe('How many decisions of the rest of the span were erased one by one.'),
  })
  .describe('What the answer cannot take into account.');
export type ErasedFromSpan = z.infer<typeof ErasedFromSpan>;

export const DecisionCount = z.object({
  count: z.int(),
  exact: z.boolean().describe('If false there may be more: counting stops at 10,000, and after two seconds.'),
  erased: ErasedFromSpan,
});
export type DecisionCount = z.infer<typeof DecisionCount>;

export const AgentQuery = TimeRange.extend({ fleet: FleetName.optional() });
export type AgentQuery = z.infer<typeof AgentQuery>;

export const RecentAgents = z.object({
  names: z.array(z.string()).describe('The latest to ask first.'),
  complete: z
    .boolean()
    .describe('If false there may be more: it gives 200, from the newest 20,000 events of the span.'),
});
export type RecentAgents = z.infer<typeof RecentAgents>;

export const DecisionEntry = z.object({
  id: z.string(),
  seq: z.int(),
  at: Time,
  fleet: z.string(),
  agent: z.string(),
  key_name: z.string().describe('The key that asked. Unlike `agent`, the caller cannot choose it.'),
  session: z.string().optional(),
  session_digest: z.string().optional().describe('Stands for the session in a search, if its name has been masked.'),
  action: Action,
  verdict: Verdict,
  rule: RuleRef.nullable(),
  reason: z.string(),
  would: Would.optional(),
  policy_revision: z.int(),
  offline: z.literal(true).optional().describe('The agent decided it during an outage. `at` is when it was uploaded.'),
  decided_at: Time.optional().describe("Beside `offline`: when that was, by the agent's clock."),
  outcome: DecisionOutcome,
  approval_id: z.string().nullable(),
  answered_by: Actor.nullable(),
  approvers: z.array(z.string()).optional().describe('For a request with demands: everybody who approved it.'),
  execution: Execution.nullable().describe('Whether it ran, on the word of the agent. Null if it has not said.'),
  discrepancies: z.array(DiscrepancyKind),
});
export type DecisionEntry = z.infer<typeof DecisionEntry>;

export const KeptDecision = DecisionEntry.extend({
  erased: z.literal(false),
  request: DecisionRequest,
  findings: z.array(Finding),
  advice: Judgement.shape.advice,
  step: z.string().describe('The step that decided, or `model`.'),
  lossy: z.boolean().describe('Masking or the omission of content changed the action.'),
  unattended_key: z.boolean().describe('The key that asked was issued as unattended.'),
  owner: z.string().optional().describe("The key's owner."),
  labels: z.record(z.string(), z.string()).optional().describe("The key's and the fleet's labels at the time."),
  engine_version: z.string(),
  uploaded_by: z.string().optional().describe('For an offline decision: the key that uploaded it, if it was another.'),
  review: Review.optional(),
  approval: Approval.nullable(),
  discrepancy_details: z.array(Discrepancy),
  events: z
    .array(LogEvent)
    .describe("The decision's event and those of its approval, its outcome and its discrepancies, oldest first."),
});
export type KeptDecision = z.infer<typeof KeptDecision>;

export const Erasure = z.object({
  id: z.string(),
  seq: z.int(),
  at: Time,
  by: Actor,
  cause: z.enum(['request', 'retention']),
  reason: z.string().nullable(),
});
export type Erasure = z.infer<typeof Erasure>;

export const ErasedDecision = z.object({
  erased: z.literal(true),
  id: z.string(),
  seq: z.int(),
  at: Time,
  key_name: z.string(),
  erasure: Erasure.nullable().describe('Null if no erasure accounts for it, which is a break of the chain.'),
});
export type ErasedDecision = z.infer<typeof ErasedDecision>;

export const DecisionStory = z.discriminatedUnion('erased', [KeptDecision, ErasedDecision]);
export type DecisionStory = z.infer<typeof DecisionStory>;
