/** What Gatehouse reports about a policy: the evidence for it, how it changed, and what is in force. */
import { z } from 'zod';
import { ApprovalTerms } from './demands.js';
import { Time } from './lists.js';
import { Action } from './requests.js';
import { RuleRef, Verdict } from './verdicts.js';

const SettingValue = z.union([z.string(), z.number(), z.boolean()]);

export const SourceEvidence = z.object({
  key: z.string().describe('The policy key that the rules come from.'),
  source: z.string().describe('The layer, or the name of a file.'),
  rules: z.int().describe('How many rules are in force from it.'),
  probe: z
    .object({ action: Action, verdict: Verdict, rule: RuleRef })
    .nullable()
    .describe('An action made from one of the rules, and the verdict that this source gave it.'),
});
export type SourceEvidence = z.infer<typeof SourceEvidence>;

export const Evidence = z.object({
  sources: z.array(SourceEvidence),
  tests: z.array(z.object({ fleet: z.string(), passed: z.int() })).describe('For each fleet that is affected.'),
});
export type Evidence = z.infer<typeof Evidence>;

const NoEffect = z.string().optional().describe('Why it changes no verdict, where another rule or layer prevails.');

export const PolicyChange = z.object({
  key: z.string(),
  change: z.enum(['added', 'removed', 'changed']),
  effect: z.enum(['loosens', 'tightens', 'neutral']),
  before: SettingValue.optional(),
  after: SettingValue.optional(),
  file: z.string().optional(),
  more: z.int().optional().describe('How many more rules changed in the same way, and are not listed.'),
  no_effect: NoEffect,
});
export type PolicyChange = z.infer<typeof PolicyChange>;

export const PolicyComparison = z.object({
  changes: z.array(PolicyChange).describe('Changes of meaning, loosenings first.'),
  patch: z.string().describe('A unified diff of the text; empty when the text is the same.'),
});
export type PolicyComparison = z.infer<typeof PolicyComparison>;

export const InForce = z.object({
  key: z.string(),
  value: SettingValue,
  source: z.string().describe('`builtin`, `org` or `fleet:NAME`.'),
  line: z.int().optional(),
  file: z.string().optional(),
});

const texts = z.array(z.string()).optional();

export const PolicyRule = z.object({
  id: z.string().describe('As it is written. A decision names it `rule.ID`.'),
  verdict: Verdict,
  match: z.object({
    command: texts,
    finding: texts,
    category: texts,
    path: texts,
    operation: texts,
    host: texts,
    tool: texts,
    target: texts,
  }),
  when: z.string().optional(),
  message: z.string().optional(),
  mode: z.enum(['enforce', 'monitor']),
  from: Time.optional(),
  until: Time.optional(),
  approval: ApprovalTerms.optional(),
});
export type PolicyRule = z.infer<typeof PolicyRule>;

export const PolicyInForce = z.object({
  settings: z.array(InForce),
  rules: z.array(
    InForce.extend({ no_effect: NoEffect, rule: PolicyRule.optional().describe('For an entry of `rules`.') }),
  ),
  site_rule: InForce.optional().describe('The rule that blocks the `site` that was asked about, if one does.'),
  shared_files: z.array(z.object({ file: z.string(), source: z.string(), rules: z.int() })),
  limits_mounts: z.boolean().describe('Whether `allowed_mounts` is set, even if to an empty list.'),
  overruled: z
    .array(z.object({ path: z.string(), line: z.int(), message: z.string() }))
    .describe("What the fleet's layer asks for and the organisation's policy does not let it have."),
});
export type PolicyInForce = z.infer<typeof PolicyInForce>;
