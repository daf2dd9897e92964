/** Approvals, the grants that answers leave standing, and pairing. */
import { z } from 'zod';
import { Review } from './decisions.js';
import { Choice, Demand } from './demands.js';
import { Actor } from './events.js';
import { PageQuery, Time } from './lists.js';
import { remark } from './remark.js';
import { DecisionRequest, MessageAction } from './requests.js';
import { StoredTime } from './stored-time.js';
import { FleetName } from './tenancy.js';
import { Finding } from './verdicts.js';

export const ApprovalStatus = z.enum(['pending', 'approved', 'denied', 'expired', 'withdrawn']);
export type ApprovalStatus = z.infer<typeof ApprovalStatus>;

export const SettlementCause = z.enum([
  'answer',
  'timeout',
  'freeze',
  'withdrawal',
  'key_revoked',
  'fleet_closed',
  'suspension',
]);
export type SettlementCause = z.infer<typeof SettlementCause>;

export const Scope = z.enum(['exact', 'rule']);
export type Scope = z.infer<typeof Scope>;

export const Answer = z.strictObject({
  choice: Choice,
  scope: Scope.optional().describe(
    'What `session` and `always` cover: this invocation (the default), or its whole rule.',
  ),
  expires_at: StoredTime.nullish().describe('When the grant ends.'),
  expires_in: z
    .int()
    .min(1)
    .max(315_360_000)
    .optional()
    .describe('The same, in seconds from the answer. The sooner of the two counts.'),
  comment: remark(2000),
});
export type Answer = z.infer<typeof Answer>;

/** Where and how a text must run for an exact grant to cover it. */
export const Extent = z.object({
  cwd: z.string().optional().describe('The folder in which it runs, after any `cd`.'),
  within: z
    .string()
    .optional()
    .describe('The command that starts it, such as `ssh HOST …`, which must be the same too.'),
  remote: z.boolean().optional().describe('It runs on another host or in a container, which `within` names.'),
  script: z.string().optional().describe('The script that it is in, which must not have changed.'),
  kube_context: z.string().optional().describe('The cluster, which must be the same too.'),
  cloud_profile: z.string().optional().describe('The cloud profile, which must be the same too.'),
  any_content: z.boolean().optional().describe('A write is covered whatever it writes.'),
});
export type Extent = z.infer<typeof Extent>;

export const GivenAnswer = z.object({ by: Actor, choice: Choice, at: Time, comment: z.string().optional() });
export type GivenAnswer = z.infer<typeof GivenAnswer>;

const Part = z.object({ rule: z.string(), text: z.string() });

export const Approval = DecisionRequest.omit({ yolo: true, unattended: true, files: true }).extend({
  id: z.string(),
  status: ApprovalStatus,
  decision_id: z.string(),
  fleet: z.string(),
  key_name: z.string().describe('The key that asked. Unlike `agent`, the caller cannot choose it.'),
  reason: z.string(),
  findings: z.array(Finding),
  review: Review.optional(),
  change: z
    .string()
    .optional()
    .describe(
      "For a file write: the masked change, as a unified diff. Empty if no line differs. A decision's story leaves it out.",
    ),
  change_truncated: z.literal(true).optional().describe('The change is too long, and `change` has only part of it.'),
  choices: z.array(Choice).describe('The choices that would have their full effect here.'),
  covers: z
    .array(Part.extend(Extent.shape))
    .describe('What a grant would cover: each text under the scope `exact`, each rule under `rule`.'),
  uncovered: z.array(Part).optional().describe('The parts that no grant covers, and that ask every time.'),
  demands: z
    .array(Demand.extend({ approved: z.int().describe('How many of the approvals count for it.') }))
    .optional()
    .describe('From the `approval` of each rule that asks. All must be met.'),
  required: z
    .int()
    .describe('The fewest different people who must approve. It grows if an approver cannot meet every demand.'),
  answers: z.array(GivenAnswer).describe('Oldest first.'),
  session_idle: z.int().describe('Seconds without use after which a `session` grant ends.'),
  created_at: Time,
  expires_at: Time,
  settled_at: Time.nullable(),
  cause: SettlementCause.optional().describe('What settled it. Absent while it is pending.'),
  choice: Choice.nullable(),
  scope: Scope.nullable(),
  grant_expires_at: Time.optional().describe('When the grants that the answer left end, if it set a limit.'),
  comment: z.string().nullable(),
  answered_by: Actor.nullable(),
  answered_with: z.string().optional().describe('The approval whose answer settled this one too.'),
  repeats: z.string().optional().describe('While it is pending: an identical request that waits ahead of it.'),
});
export type Approval = z.infer<typeof Approval>;

export const ApprovalQuery = PageQuery.extend({ status: ApprovalStatus.optional(), fleet: FleetName.optional() });
export type ApprovalQuery = z.infer<typeof ApprovalQuery>;

export const WaitQuery = z.strictObject({
  wait: z.coerce.number().min(0).default(0).describe('Seconds to wait for the outcome. More than 60 counts as 60.'),
});
export type WaitQuery = z.infer<typeof WaitQuery>;

export const Grant = z.object({
  id: z.string(),
  fleet: z.string(),
  kind: z.enum(['session', 'always']),
  scope: Scope,
  rule: z.string(),
  text: z.string().nullable().describe('What was approved, masked. Null once its decision has been erased.'),
  ...Extent.shape,
  cwd: z.string().nullable().describe('The folder in which it runs, after any `cd`.'),
  session: z.string().nullable(),
  owner: z.string().describe('Who approved it.'),
  approvers: z.array(z.string()).optional().describe('Everybody who approved it, if several did.'),
  owner_revoked_at: Time.optional().describe(
    'A key of that person has been revoked since, or their access has ended, at this time.',
  ),
  approval_id: z.string(),
  created_at: Time,
  expires_at: Time.nullable(),
  last_used_at: Time.nullable(),
  uses: z.int(),
});
export type Grant = z.infer<typeof Grant>;

export const GrantQuery = PageQuery.extend({ fleet: FleetName.optional(), used: z.enum(['never']).optional() });
export type GrantQuery = z.infer<typeof GrantQuery>;

export const RevokedGrants = z.object({ revoked: z.int().describe('How many there were.') });
export type RevokedGrants = z.infer<typeof RevokedGrants>;

export const NewPairingCode = z.strictObject({
  fleet: FleetName.optional().describe("Pairs the person with this fleet's agents alone."),
});
export type NewPairingCode = z.infer<typeof NewPairingCode>;

export const PairingCode = z.object({ code: z.string().describe('Shown once.'), expires_at: Time });
export type PairingCode = z.infer<typeof PairingCode>;

export const NewPairing = MessageAction.omit({ kind: true }).extend({ code: z.string().max(64) });
export type NewPairing = z.infer<typeof NewPairing>;

export const Pairing = z.object({
  id: z.string(),
  platform: z.string(),
  user_id: z.string(),
  fleet: z.string().nullable(),
  paired_at: Time,
});
export type Pairing = z.infer<typeof Pairing>;

export const SenderQuery = z.strictObject({
  without: z.uuid().optional().describe('Leaves this pairing out, to show what revoking it would leave.'),
});
export type SenderQuery = z.infer<typeof SenderQuery>;

export const SenderAccess = z.object({
  paired_with: z.array(z.string().nullable()).describe('The fleet of each pairing. Null is every fleet.'),
  listed_in: z.array(z.string()).describe('The fleets whose policy admits the person without a pairing.'),
});
export type SenderAccess = z.infer<typeof SenderAccess>;

export const PairingLockout = z.object({
  platform: z.string().nullable().describe('Null is every platform.'),
  until: Time,
});
export type PairingLockout = z.infer<typeof PairingLockout>;

export const LockoutQuery = z.strictObject({
  platform: z.string().trim().min(1).optional().describe('Without it, every lockout is lifted.'),
});
export type LockoutQuery = z.infer<typeof LockoutQuery>;
