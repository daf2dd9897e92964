/** What happens to an approval. Its events are erased with its decision. */
import { z } from 'zod';
import { ApprovalStatus, Choice, Demand, Extent, Scope, SettlementCause } from '#contract';
import { defineEvent } from '#platform';
import { Party } from '#tenancy';

export const approvalStream = (id: string): string => `approval:${id}`;

/** One finding that the person is asked about. */
const Question = z.object({
  rule: z.string(),
  text: z.string(),
  /** A grant would cover the whole action, because `text` alone does not say what runs. */
  whole: z.literal(true).optional(),
  /** Where and how a grant would apply. The first release did not record it. */
  extent: Extent.optional(),
  /** The masked words that an allowlist entry would have to spell, if one could clear it. */
  invocation: z.array(z.string()).readonly().optional(),
  /** Keyed hashes of what a grant would cover under each scope, if one may. */
  covers: z.object({ exact: z.string(), rule: z.string() }).optional(),
});
export type Question = z.infer<typeof Question>;

const Opened = z.object({
  decision_id: z.string(),
  fleet: z.string(),
  /** Seconds from this event's time. */
  timeout: z.number(),
  session_idle: z.number(),
  /** A keyed hash of the session's name. */
  session: z.string().optional(),
  requested_by: z.string().optional(),
  questions: z.array(Question),
  demands: z.array(Demand).optional(),
  /** A keyed hash, shared by the requests of one key that are identical in all that a person is shown. */
  fingerprint: z.string().optional(),
  /** For a write: its masked change, encrypted. */
  sealed_change: z.string().optional(),
});
export type Opened = z.infer<typeof Opened>;

/** Its id is the approval's, and its actor the agent that asked. */
export const approvalOpened = defineEvent('approval.opened', Opened, {
  erasable: true,
  stream: (_, id) => approvalStream(id),
});

const OfApproval = z.object({ approval_id: z.string(), fleet: z.string() });
const stream = ({ approval_id }: { approval_id: string }) => approvalStream(approval_id);

const Answered = OfApproval.extend({
  choice: Choice.exclude(['deny']),
  scope: Scope.optional(),
  grant_expires_at: z.string().optional(),
  comment: z.string().optional(),
  /** Those of the approver's groups that a demand names. */
  groups: z.array(z.string()),
  party: Party,
});
export type Answered = z.infer<typeof Answered>;

/** One person has approved a request that has demands. The approval that meets the last of them also settles it. */
export const approvalAnswered = defineEvent('approval.answered', Answered, { erasable: true, stream, format: () => 2 });

const Settled = OfApproval.extend({
  status: ApprovalStatus.exclude(['pending']),
  cause: SettlementCause,
  choice: Choice.optional(),
  scope: Scope.optional(),
  grant_expires_at: z.string().optional(),
  comment: z.string().optional(),
  /** The approval that the person answered, if it was another. */
  answered_with: z.string().optional(),
});
export type Settled = z.infer<typeof Settled>;

export const approvalSettled = defineEvent('approval.settled', Settled, {
  erasable: true,
  stream,
  // The first release would take these causes for a freeze, and another approval's answer for one that a person read.
  format: ({ cause, answered_with }) =>
    cause === 'withdrawal' || cause === 'key_revoked' || answered_with ? 2 : undefined,
});

const RefusalCause = z.enum(['self_approval', 'group', 'same_person', 'choice']);
export type RefusalCause = z.infer<typeof RefusalCause>;

const Refused = OfApproval.extend({
  choice: Choice,
  cause: RefusalCause,
  /** It is the same person only by way of a key's issuer. */
  by_issuer: z.literal(true).optional(),
});
export type Refused = z.infer<typeof Refused>;
export const answerRefused = defineEvent('approval.answer_refused', Refused, { erasable: true, stream });
