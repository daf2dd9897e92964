/** Figures on a span of decisions, and what in the policy went unused in it. */
import { z } from 'zod';
import { Grant } from './approvals.js';
import { ErasedFromSpan, TimeRange } from './decision-search.js';
import { DiscrepancyCounts } from './executions.js';
import { Time } from './lists.js';
import { FleetName } from './tenancy.js';

export const Interval = z.enum(['minute', 'hour', 'day', 'week']);
export type Interval = z.infer<typeof Interval>;

export const SummaryQuery = TimeRange.extend({
  fleet: FleetName.optional(),
  interval: Interval.optional().describe('By default the shortest that gives at most 200 points.'),
});
export type SummaryQuery = z.infer<typeof SummaryQuery>;

export const VerdictCounts = z.object({ allow: z.int(), ask: z.int(), deny: z.int() });
export type VerdictCounts = z.infer<typeof VerdictCounts>;

const settlements = { approved: z.int(), denied: z.int(), expired: z.int(), withdrawn: z.int() };

const Seconds = z.number().nullable();

export const Summary = z.object({
  from: Time.describe('By default seven days before `to`.'),
  to: Time,
  interval: Interval,
  totals: VerdictCounts,
  outcomes: z
    .object({ allowed: z.int(), blocked: z.int(), pending: z.int(), ...settlements, handed_to_host: z.int() })
    .describe('The same decisions, by what became of them.'),
  discrepancies: DiscrepancyCounts.describe('Those that were found in the span, by kind.'),
  erased: ErasedFromSpan,
  over_time: z.array(VerdictCounts.extend({ at: Time })).describe('Every interval of the span, in UTC, oldest first.'),
  fleets: z.array(VerdictCounts.extend({ fleet: z.string() })).describe('Those with decisions, busiest first.'),
  top_rules: z.array(VerdictCounts.extend({ rule: z.string() })).describe('The twenty that decided most.'),
  prompting_rules: z
    .array(z.object({ rule: z.string(), asks: z.int(), pending: z.int(), ...settlements, handed_to_host: z.int() }))
    .describe('The twenty that asked most.'),
  rule_counts: z
    .object({ deciding: z.int(), prompting: z.int() })
    .describe('How many rules those two are chosen from.'),
  approvals: z.object({ pending: z.int(), ...settlements }),
  time_to_answer: z
    .object({ answers: z.int(), median: Seconds, p90: Seconds, longest: Seconds })
    .describe('Seconds until a person answered; null without answers.'),
});
export type Summary = z.infer<typeof Summary>;

export const UnusedQuery = TimeRange.extend({ fleet: FleetName.optional() });
export type UnusedQuery = z.infer<typeof UnusedQuery>;

export const UnusedRule = z.object({
  source: z.string().describe('`org` or `fleet:NAME`.'),
  list: z.string().describe('Its key in the policy, such as `approvals.deny` or `rules`.'),
  pattern: z.string().describe("The entry, or a rule's id."),
});
export type UnusedRule = z.infer<typeof UnusedRule>;

export const Unused = z.object({
  from: Time.describe('By default 90 days before `to`. Later than was asked for, if `shortened` or `erased.until`.'),
  erased: ErasedFromSpan,
  shortened: z.boolean().optional().describe('The span was too long to read in time, so only its newest part was.'),
  to: Time,
  decisions: z.int().describe('How many the span holds. With none, everything is unused.'),
  rules: z.array(UnusedRule).describe('Entries of the policy in force that no decision of the span matched.'),
  grants: z.array(Grant).describe('Standing grants that have never been used: the oldest 1,000 at most.'),
  more_grants: z.string().optional().describe('If there are more, the `after` for `GET /v1/grants?used=never`.'),
});
export type Unused = z.infer<typeof Unused>;
