/** The tables of approvals. */
import type { Generated } from 'kysely';
import type { Actor, ApprovalStatus, Choice, Scope } from '#contract';
import type { Json, Owned, Timestamp } from '#platform';
import type { Holder } from '#tenancy';

interface GrantRow extends Owned {
  id: string;
  seq: number;
  approval_id: string;
  fleet: string;
  rule: string;
  scope: Scope;
  cover: string;
  key_id: string | null;
  session: string | null;
  idle: number | null;
  owner: string;
  /** Null where `owner` says it all. */
  approvers: Json<(Holder & { at: string })[]> | null;
  created_at: Timestamp;
  expires_at: Timestamp | null;
  last_used_at: Timestamp | null;
  uses: Generated<number>;
  /** It counts for nothing, and waits to be removed. */
  void: Generated<boolean>;
}

declare module '#platform' {
  interface Tables {
    approvals: Owned & {
      id: string;
      seq: number;
      decision_id: string;
      fleet: string;
      key_id: string | null;
      status: Generated<ApprovalStatus>;
      created_at: Timestamp;
      expires_at: Timestamp;
      settled_at: Timestamp | null;
      settled_seq: number | null;
      choice: Choice | null;
      answered_by: Json<Actor> | null;
      answered_with: string | null;
      fingerprint: string | null;
      first_covers: string[] | null;
      /** These two are of the approvals that were given towards its demands. */
      answer_seqs: number[] | null;
      approvers: string[] | null;
    };
    /** An index of decisions by how their approvals ended (`status:NAME`), and by who answered (`by:NAME`). */
    approval_terms: Owned & { term: string; decision_seq: number };
    grants: GrantRow;
    /** A view: the grants that are not void, expired or idle by the database's clock, nor of a revoked key's session. */
    standing_grants: GrantRow;
    pairings: Owned & {
      id: string;
      seq: number;
      platform: string;
      user_id: string;
      fleet: string | null;
      paired_at: Timestamp;
    };
  }
}
