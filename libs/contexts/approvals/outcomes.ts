/** What other contexts may know of approvals, for their searches, reports and erasures. */
import { expressionBuilder, sql, type Expression, type Selectable } from 'kysely';
import type { ApprovalStatus } from '#contract';
import { fromEvents, type Db, type Tables } from '#platform';
import { itsDecision } from './repository.js';

const columns = ['id', 'status', 'choice', 'answered_by', 'answered_with', 'approvers', 'settled_at'] as const;
const decisionSeq = fromEvents<number>(itsDecision, sql`seq`).as('decision_seq');

const outcomes = expressionBuilder<Tables>()
  .selectFrom('approvals')
  .select([...columns, 'fleet', 'created_at', 'settled_seq', 'decision_id', decisionSeq]);

/** How each approval stands, to query under the name `approval`. Postgres plans it as it would the table. */
export const approvalOutcomes = outcomes.as('approval');

/** The same, of those that wait for an answer or are the record of why a grant stands. */
export const approvalsInUse = outcomes
  .where(
    sql<boolean>`(status = 'pending' or id in (select approval_id from standing_grants where tenant_id = current_tenant()))`,
  )
  .as('approval');

export type ApprovalOutcome = Pick<Selectable<Tables['approvals']>, (typeof columns)[number]>;

/** By id. One that has been erased is left out. */
export async function findOutcomes(db: Db, ids: readonly string[]): Promise<Map<string, ApprovalOutcome>> {
  const wanted = db
    .selectFrom('approvals')
    .select(columns)
    .where(sql<boolean>`id = any(${ids})`);
  return new Map((ids.length === 0 ? [] : await wanted.execute()).map((row) => [row.id, row]));
}

/** The `seq` of each decision whose approval has been denied since the event `after`. */
export async function findDeniedDecisions(db: Db, after: number): Promise<number[]> {
  const denied = db.selectFrom('approvals').where('status', '=', 'denied').where('settled_seq', '>', after);
  return (await denied.select(decisionSeq).execute()).map((row) => row.decision_seq);
}

export const countGrantsGivenWith = async (db: Db, approvalId: string): Promise<number> =>
  (await db.selectFrom('standing_grants').select('id').where('approval_id', '=', approvalId).execute()).length;

const withTerm = (term: Expression<string> | string) =>
  sql<{
    seq: number;
  }>`select decision_seq as seq from approval_terms where tenant_id = current_tenant() and term = ${term}`;

/** Queries for the `seq` of decisions: those whose approval has a status, and those that somebody answered. */
export const decisionsByApprovalStatus = (status: ApprovalStatus) =>
  status === 'pending'
    ? sql<{ seq: number }>`select decision_seq as seq from ${approvalOutcomes} where status = 'pending'`
    : withTerm(`status:${status}`);

export const decisionsAnsweredBy = (name: string) => withTerm(sql`'by:' || lower(${name})`);

/** For an erasure: drops the approvals that any of these events opened, or were the decision of. */
export async function forgetApprovals(db: Db, seqs: readonly number[]): Promise<void> {
  await sql`delete from approvals where tenant_id = current_tenant() and seq = any(${seqs})`.execute(db);
  await sql`delete from approval_terms where tenant_id = current_tenant() and decision_seq = any(${seqs})`.execute(db);
}
