/** What a rule's `approval` demands of the people who settle its asks. */
import { z } from 'zod';

export const Choice = z.enum(['once', 'session', 'always', 'deny']);
export type Choice = z.infer<typeof Choice>;

export const ApprovalTerms = z.object({
  by: z.array(z.string()).optional().describe('Only members of these groups may answer.'),
  count: z.int().describe('How many different people must approve.'),
  choices: z.array(Choice).optional().describe('The choices that may be given, beside `once` and `deny`.'),
  max_grant: z.int().optional().describe('The most seconds that a grant lasts.'),
  host_ask: z.boolean().optional().describe("Whether the agent's host may put the question to its own user."),
});
export type ApprovalTerms = z.infer<typeof ApprovalTerms>;

export const Demand = ApprovalTerms.extend({ rule: z.string() });
export type Demand = z.infer<typeof Demand>;
