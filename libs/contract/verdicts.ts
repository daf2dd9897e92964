/** What the engine answers, and why. */
import { z } from 'zod';

export const Verdict = z.enum(['allow', 'ask', 'deny']);
export type Verdict = z.infer<typeof Verdict>;

export const RuleRef = z.object({
  id: z.string(),
  category: z.string(),
  source: z.string().describe('`builtin`, `org`, `fleet:NAME`, `grant`, or a shared file with its line.'),
  pattern: z.string().optional().describe("The policy's own entry, when one matched."),
});
export type RuleRef = z.infer<typeof RuleRef>;

export const Would = z.object({ verdict: z.enum(['ask', 'deny']), rule: RuleRef });
export type Would = z.infer<typeof Would>;

export const Clearance = z.object({
  by: z.enum(['backend', 'mode', 'yolo', 'allowlist', 'grant', 'unattended', 'monitor', 'own_work']),
  source: z.string().optional(),
  pattern: z.string().optional().describe('The allowlist entry.'),
  rule: z.string().optional().describe('The allow rule, as `rule.ID`.'),
  grant_id: z.string().optional(),
  would: Would.shape.verdict
    .optional()
    .describe('For a monitored finding: the verdict if it were enforced, where that is stricter than the one given.'),
});
export type Clearance = z.infer<typeof Clearance>;

export const Finding = z.object({
  rule: z.string(),
  category: z.string(),
  text: z.string().describe('The masked text that caused it.'),
  reason: z.string().describe('A sentence that a person can decide on.'),
  verdict: z.enum(['ask', 'deny']).describe('What this finding calls for, unless it is cleared.'),
  destructive: z.boolean(),
  source: z.string(),
  pattern: z.string().optional(),
  file: z.string().optional().describe('The script that it is in, if it is not in the command itself.'),
  line: z.int().optional().describe('The line of that script, of the command or of the content, from 1.'),
  own_work: z.literal(true).optional().describe("Ruleset 2 lets it through, as the agent's own work."),
  cleared: Clearance.optional(),
});
export type Finding = z.infer<typeof Finding>;

export const DecisionStep = z.enum([
  'frozen',
  'backend',
  'hardline',
  'deny',
  'always_ask',
  'bypass',
  'allowlist',
  'ask',
  'unattended',
  'monitor',
  'own_work',
  'offline',
]);
export type DecisionStep = z.infer<typeof DecisionStep>;
/** @deprecated The earlier name of `DecisionStep`. */
export type ChainStep = DecisionStep;

export const Trace = z.object({
  commands: z.array(z.string()).describe('Each program that would run, normalised and masked.'),
  steps: z.array(
    z.object({ step: DecisionStep, outcome: z.enum(['continue', ...Verdict.options]), detail: z.string() }),
  ),
});
export type Trace = z.infer<typeof Trace>;

export const Judgement = z.object({
  verdict: Verdict,
  rule: RuleRef.nullable(),
  reason: z.string(),
  findings: z.array(Finding),
  advice: z.string().optional().describe('For an agent that is refused: a safer way to the same end, if there is one.'),
  would: Would.optional().describe(
    'The verdict if everything that is monitored were enforced, where that is stricter.',
  ),
});
export type Judgement = z.infer<typeof Judgement>;

export const CatalogueRule = z.object({
  id: z.string(),
  category: z.string(),
  verdict: z.enum(['ask', 'deny']),
  destructive: z.boolean(),
  summary: z.string(),
});
export type CatalogueRule = z.infer<typeof CatalogueRule>;
