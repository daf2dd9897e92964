/** Allowlist suggestions, their evidence, and the runs that mine them. */
import { z } from 'zod';
import { pageOf, Time } from './lists.js';
import { FleetName } from './tenancy.js';

export const Suggestion = z.object({
  id: z.string().describe('The same for one pattern in one layer, from run to run.'),
  pattern: z.string().describe('The entry for `command_allowlist`.'),
  exact: z.boolean().describe('False when the number of a replica varied, so that the pattern has a wildcard.'),
  fleet: z.string().nullable().describe("The layer that it belongs in; null for the organisation's."),
  rules: z.array(z.string()).describe('The rules that it would clear.'),
  count: z.int().describe('Approvals by people.'),
  approvers: z.int().describe('How many different people gave them.'),
  prompts_saved: z.int().describe('Prompts that this entry alone would have spared.'),
  examples: z.array(z.string()).describe('Up to three approved commands, masked, newest first.'),
  also_allows: z
    .object({ count: z.int(), examples: z.array(z.string()) })
    .describe('What it would have let through that nobody approved: timed out, pending, or refused unattended.'),
  last_approved_at: Time,
});
export type Suggestion = z.infer<typeof Suggestion>;

export const SuggestionQuery = z.strictObject({
  days: z.coerce.number().int().default(90).describe('Counts from midnight UTC this many days ago. 0 or less: all.'),
  min_count: z.coerce.number().int().min(0).default(2),
  limit: z.coerce.number().int().min(1).max(1000).default(20),
  fleet: FleetName.optional().describe("Only those for this fleet's layer."),
});
export type SuggestionQuery = z.infer<typeof SuggestionQuery>;

export const SuggestionRun = z.object({
  id: z.string(),
  status: z.enum(['pending', 'running', 'done', 'failed']),
  progress: z.number().describe('From 0 to 1.'),
  created_at: Time,
  finished_at: Time.nullable(),
});
export type SuggestionRun = z.infer<typeof SuggestionRun>;

export const SuggestionList = pageOf(Suggestion).extend({
  total: z.int().describe('How many there are before `limit`. `next` is always null.'),
  mined_at: Time.nullable().describe('When the run behind this list ended; null before the first.'),
  run: SuggestionRun.nullable().describe('The newest run, which may still be going.'),
});
export type SuggestionList = z.infer<typeof SuggestionList>;

export const SuggestionIds = z.strictObject({ ids: z.array(z.string().max(100)).min(1).max(1000) });
export type SuggestionIds = z.infer<typeof SuggestionIds>;

export const AppliedSuggestions = z.object({
  revision: z.int().describe('The last that was published. Each layer gets one.'),
  applied: z.array(Suggestion.pick({ id: true, pattern: true, fleet: true }).extend({ revision: z.int() })),
  allowlist_size: z.int().describe('The entries now in the layers that changed.'),
});
export type AppliedSuggestions = z.infer<typeof AppliedSuggestions>;

export const DismissedSuggestions = z.object({ dismissed: z.array(z.string()) });
export type DismissedSuggestions = z.infer<typeof DismissedSuggestions>;
