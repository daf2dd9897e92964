/** A live decision, the request that asks for one, and a dry run's answer. */
import { z } from 'zod';
import { Demand } from './demands.js';
import { Time } from './lists.js';
import { DecisionRequest } from './requests.js';
import { Note } from './session.js';
import { Judgement, Trace } from './verdicts.js';

export const LiveRequest = DecisionRequest.extend({
  host_can_ask: z
    .boolean()
    .optional()
    .describe(
      "The agent's host can put a question to the person at its terminal. It counts under `approvals.host_ask`.",
    ),
});
export type LiveRequest = z.infer<typeof LiveRequest>;

export const Review = z.object({
  model: z.string(),
  risk: z.enum(['low', 'medium', 'high', 'unknown']).describe('`unknown` when the model failed or made no sense.'),
  assessment: z.string(),
});
export type Review = z.infer<typeof Review>;

const Offline = z.literal(true).optional().describe('The client decided it from its bundle, during an outage.');

export const Decision = Judgement.extend({
  id: z.string().optional().describe('Absent only for a refused `message`, which is counted and not logged.'),
  seq: z.int().optional(),
  policy_revision: z.int(),
  approval: z.object({ id: z.string(), expires_at: Time }).optional(),
  handed_to_host: z.literal(true).optional().describe('An `ask` that the host is to put to its own user.'),
  review: Review.optional().describe('What the model said, in `smart` mode.'),
  offline: Offline,
  bundle: z
    .object({
      version: z.string().describe('A bundle of any other version is out of date.'),
      notes: z.array(Note).optional().describe("What the session's offline decisions must remember of this one."),
    })
    .optional()
    .describe('Present while this agent may decide offline.'),
});
export type Decision = z.infer<typeof Decision>;

export const Evaluation = Judgement.extend({
  policy_revision: z.int(),
  trace: Trace,
  demands: z.array(Demand).optional().describe('For an `ask`: the `approval` of each rule that asks.'),
  notes: z
    .array(Note)
    .optional()
    .describe('If the request gave a `memory`: what to add to it once the action has run, or has been denied.'),
  offline: Offline,
});
export type Evaluation = z.infer<typeof Evaluation>;
