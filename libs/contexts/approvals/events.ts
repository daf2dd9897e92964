/** What happens to an approval. These events can be erased once it is settled, so no lasting state is built from them. */
import type { ApprovalStatus, Choice, Extent, Scope, SettlementCause } from '#contract';
import { defineEvent } from '#platform';

export const approvalStream = (id: string): string => `approval:${id}`;

/** One finding that the person is asked about. */
export interface Question {
  rule: string;
  text: string;
  /** A grant would cover the whole action, because `text` alone does not say what runs. */
  whole?: true;
  /** Where and how a grant would apply. The first release did not record it. */
  extent?: Extent;
  /** The masked words that an allowlist entry would have to spell, if one could clear it. */
  invocation?: readonly string[];
  /** Keyed hashes of what a grant would cover under each scope, if one may. */
  covers?: Record<Scope, string>;
}

export interface Opened {
  decision_id: string;
  fleet: string;
  /** Seconds from this event's time. */
  timeout: number;
  session_idle: number;
  /** A keyed hash of the session's name. */
  session?: string;
  requested_by?: string;
  questions: Question[];
  /** A keyed hash, shared by the requests of one key that are identical in all that a person is shown. */
  fingerprint?: string;
}

/** Its id is the approval's, and its actor the agent that asked. */
export const approvalOpened = defineEvent<Opened>('approval.opened', {
  version: 1,
  stream: (_, id) => approvalStream(id),
});

export interface Settled {
  approval_id: string;
  fleet: string;
  status: Exclude<ApprovalStatus, 'pending'>;
  cause: SettlementCause;
  choice?: Choice;
  scope?: Scope;
  grant_expires_at?: string;
  comment?: string;
  /** The approval that the person answered, if it was another. */
  answered_with?: string;
}

const stream = ({ approval_id }: { approval_id: string }) => approvalStream(approval_id);

export const approvalSettled = defineEvent<Settled>('approval.settled', {
  version: 1,
  stream,
  // The first release would take these causes for a freeze, and an answer given along for one that a person read.
  format: ({ cause, answered_with }) =>
    cause === 'withdrawal' || cause === 'key_revoked' || answered_with ? 2 : undefined,
});

export const answerRefused = defineEvent<{
  approval_id: string;
  fleet: string;
  choice: Choice;
  cause: 'self_approval';
}>('approval.answer_refused', { version: 1, stream });
