/** The state of a tenant's chain, the key that vouches for it, and what may be erased from it. */
import { z } from 'zod';
import { StoredExport } from './exports.js';
import { Time } from './lists.js';
import { remark } from './remark.js';
import { StoredTime } from './stored-time.js';

export const SigningKey = z.object({
  algorithm: z.literal('Ed25519'),
  public_key: z.string().describe('The 32 bytes in hex, as `gatehouse verify --key` takes them.'),
  pem: z.string(),
});
export type SigningKey = z.infer<typeof SigningKey>;

export const Succession = z.object({
  kind: z.literal('gatehouse.succession'),
  tenant_id: z.string(),
  previous_key: z.string(),
  public_key: z.string(),
  signature: z.string().describe('By `previous_key`: Ed25519, in base64, over the RFC 8785 form of the other members.'),
});
export type Succession = z.infer<typeof Succession>;

export const DatedSigningKey = SigningKey.extend({
  number: z.int().describe('Of the root key that it is derived from.'),
  started_at: Time.nullable().describe("Null for the installation's first."),
  retired_at: Time.nullable().describe('Null for the one that signs now.'),
  succession: Succession.nullable().describe("Null for the tenant's first."),
});
export type DatedSigningKey = z.infer<typeof DatedSigningKey>;

export const Checkpoint = z.object({
  kind: z.literal('gatehouse.checkpoint'),
  tenant_id: z.string(),
  seq: z.int(),
  hash: z.string(),
  at: Time,
  signature: z.string().describe('Ed25519, in base64, over the RFC 8785 form of the other members.'),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

export const ChainBreak = z.object({
  kind: z.enum(['changed', 'removed', 'added', 'reordered', 'cut_off', 'erased']),
  seq: z.int().describe('The first event that is not as it should be.'),
  message: z.string(),
});
export type ChainBreak = z.infer<typeof ChainBreak>;

export const ChainState = z.object({
  status: z.enum(['unchecked', 'intact', 'broken']),
  head: z.object({ seq: z.int(), hash: z.string() }),
  checked_at: Time.nullable(),
  checked_seq: z.int().nullable().describe('The head at that check.'),
  break: ChainBreak.nullable(),
  checkpoint: Checkpoint.nullable().describe('The newest.'),
  checking: z.object({ progress: z.number() }).nullable().describe('A check on demand that has not finished.'),
});
export type ChainState = z.infer<typeof ChainState>;

export const RetentionSetting = z.strictObject({
  days: z
    .int()
    .min(1)
    .max(36_500)
    .nullable()
    .describe('Decisions older than this are erased. Null keeps them for ever.'),
});
export type RetentionSetting = z.infer<typeof RetentionSetting>;

export const RetentionQuery = z.strictObject({
  days: z.coerce
    .number()
    .int()
    .min(1)
    .max(36_500)
    .optional()
    .describe('Answers as if this were the setting, but for `days`.'),
});
export type RetentionQuery = z.infer<typeof RetentionQuery>;

export const SinkBehind = z.object({
  id: z.string(),
  name: z.string(),
  due: z.int().describe('Decisions that are past the cut-off, and that it has not taken.'),
  erases_at: Time.describe('The run that erases the first decision that it has not taken.'),
});
export type SinkBehind = z.infer<typeof SinkBehind>;

export const Retention = z.object({
  ...RetentionSetting.shape,
  due: z.int().describe('Decisions that are past it and still to be erased.'),
  oldest_decision_at: Time.nullable(),
  cutoff: Time.nullable().describe('Decisions from before this are past it. It moves with the clock.'),
  next_run_at: Time.nullable().describe('When the workers next erase what is due.'),
  spared: z
    .object({
      pending: z.int().describe('They still wait for an answer.'),
      granted: z.int().describe('Each is the record of why a standing grant was given.'),
    })
    .describe('Decisions that are past it and stay.'),
  withdraws: z.array(StoredExport).describe('The stored exports that hold a decision that is due.'),
  sinks_behind: z.array(SinkBehind).describe('The sinks that have not taken decisions which are due, or soon will be.'),
});
export type Retention = z.infer<typeof Retention>;

export const RetentionChange = RetentionSetting.extend({
  seen: z
    .object({
      days: RetentionSetting.shape.days,
      cutoff: StoredTime.nullable(),
      due: z.int(),
      withdraws: z.array(z.object({ id: z.string() })),
    })
    .optional()
    .describe(
      'The answer of `GET /v1/retention?days=`. The change is refused if the setting has changed since, or it would take more.',
    ),
});
export type RetentionChange = z.infer<typeof RetentionChange>;

export const ErasurePreview = z.object({
  events: z
    .int()
    .describe("Events that would lose their data: the decision's and its approval's. 0 once it is erased."),
  pending_approval_id: z.string().nullable().describe('The erasure is refused until this approval is settled.'),
  grants: z.int().describe('Standing grants that were given with its approval. They go on working.'),
  withdraws: z.array(StoredExport).describe('The stored exports that hold it, among those that the key may see.'),
});
export type ErasurePreview = z.infer<typeof ErasurePreview>;

export const NewErasure = z.strictObject({
  decision_id: z.guid(),
  reason: remark(500).describe('Kept for ever, so it must not repeat the secret.'),
});
export type NewErasure = z.infer<typeof NewErasure>;
