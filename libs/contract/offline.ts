/** What lets an agent decide while the server cannot be reached, and how those decisions reach the log. */
import { z } from 'zod';
import { DecisionRecord } from './decision-record.js';
import { Succession } from './integrity.js';
import { Time } from './lists.js';
import { MAX_UPLOADED_DECISIONS } from './offline-limits.js';
import { EnvType, upTo } from './requests.js';
import { Note } from './session.js';
import { RuleRef } from './verdicts.js';

const Labels = z.record(z.string(), z.string());

export const BundleStatement = z.object({
  kind: z.literal('gatehouse.bundle'),
  tenant_id: z.string(),
  fleet: z.string(),
  fleet_labels: Labels,
  /** SHA-256, in hex, of the SHA-256, in hex, of the one key that may use it. */
  holder: z.string(),
  key: z.object({
    id: z.string(),
    name: z.string(),
    owner: z.string().optional(),
    labels: Labels,
    env_type: EnvType.optional(),
    unattended: z.boolean().optional(),
  }),
  /** As in a decision's `bundle`. */
  version: z.string(),
  policy_revision: z.int(),
  /** SHA-256 of the bundle's `policy`, in hex. */
  policy_digest: z.string(),
  engine_version: z.string(),
  issued_at: z.string(),
  expires_at: z.string(),
  /** How many decisions may wait for their upload. */
  max_decisions: z.int(),
  /** Seconds without an answer after which the server counts as unreachable. */
  timeout: z.number(),
});
export type BundleStatement = z.infer<typeof BundleStatement>;

export const SignedStatement = z.object({
  statement: z
    .string()
    .max(65_536)
    .describe('JSON: whose bundle it is, until when it holds, and the digest of its policy.'),
  signature: z.string().max(128).describe("Ed25519 over the statement's bytes, in base64."),
});
export type SignedStatement = z.infer<typeof SignedStatement>;

export const Bundle = SignedStatement.extend({
  public_key: z.string().describe("The tenant's signing key, in hex."),
  succession: z
    .array(Succession)
    .optional()
    .describe('Once the root key has been rotated: from the first key to this one.'),
  policy: z
    .string()
    .optional()
    .describe("JSON: the fleet's policy, with its layers merged. Left out if the caller has it already."),
});
export type Bundle = z.infer<typeof Bundle>;

export const BundleQuery = z.strictObject({
  have: z.string().max(64).optional().describe('The `policy_digest` of the bundle that the caller holds.'),
});
export type BundleQuery = z.infer<typeof BundleQuery>;

/** The rest of a decision's record is what the server said in the bundle, or cannot come about without a server. */
export const OfflineDecision = DecisionRecord.pick({
  request: true,
  verdict: true,
  reason: true,
  findings: true,
  advice: true,
  would: true,
  step: true,
  lossy: true,
  handed_to_host: true,
}).extend({
  id: z.guid().describe("Chosen by the agent. It becomes the decision's id."),
  decided_at: Time,
  rule: RuleRef.extend({ id: z.string().max(256) }).nullable(),
  notes: upTo(256, Note).optional(),
  facts: DecisionRecord.shape.facts.pick({ memory: true, unanswerable: true }),
});
export type OfflineDecision = z.infer<typeof OfflineDecision>;

export const OfflineUpload = z.strictObject({
  bundle: SignedStatement.describe('The one that they were decided from.'),
  decisions: upTo(MAX_UPLOADED_DECISIONS, OfflineDecision),
});
export type OfflineUpload = z.infer<typeof OfflineUpload>;

export const UploadReceipt = z.object({
  recorded: z.int().describe('The others were in the log already.'),
  discrepancies: z.array(z.string()).describe('The ids of those on which the server disagrees.'),
});
export type UploadReceipt = z.infer<typeof UploadReceipt>;
