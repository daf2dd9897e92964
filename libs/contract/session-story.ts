/** Sessions as an investigator reads them, and the search for discrepancies. */
import { z } from 'zod';
import { DecisionEntry, DecisionFilter, TimeRange } from './decision-search.js';
import { Discrepancy, DiscrepancyKind } from './executions.js';
import { pageOf, PageQuery, Time } from './lists.js';
import { Action, RequestContext } from './requests.js';
import { VerdictCounts } from './summaries.js';

const { fleet, key, session } = DecisionFilter.shape;

export const SessionQuery = PageQuery.extend({ ...TimeRange.shape, fleet, key });
export type SessionQuery = z.infer<typeof SessionQuery>;

export const SessionEntry = z.object({
  session: z.string(),
  session_digest: DecisionEntry.shape.session_digest,
  seq: z.int().describe('That of its latest call, which also gives who it is and where.'),
  fleet: z.string(),
  agent: z.string(),
  key_name: z.string(),
  owner: z.string().optional(),
  requested_by: z.string().optional(),
  context: RequestContext.omit({ unsaved: true, absent: true, links: true }).optional(),
  started_at: Time,
  last_at: Time,
  verdicts: VerdictCounts,
  discrepancies: z.int(),
  exact: z.boolean().describe('If false there are more: counting stops at 1,000.'),
});
export type SessionEntry = z.infer<typeof SessionEntry>;

export const SessionStoryQuery = PageQuery.extend({ fleet, key });
export type SessionStoryQuery = z.infer<typeof SessionStoryQuery>;

export const SessionDecision = DecisionEntry.extend({
  ran_instead: z.array(Action).optional().describe('What ran under this decision and was not judged.'),
});
export type SessionDecision = z.infer<typeof SessionDecision>;

export const SessionStory = pageOf(SessionDecision).extend({
  ...SessionEntry.shape,
  unasked: z.array(Discrepancy).describe('The calls of this page that ran without a decision. `seq` gives the order.'),
});
export type SessionStory = z.infer<typeof SessionStory>;

export const DiscrepancyQuery = SessionQuery.extend({
  kind: DiscrepancyKind.optional(),
  session,
  order: z.enum(['asc', 'desc']).default('desc'),
});
export type DiscrepancyQuery = z.infer<typeof DiscrepancyQuery>;
