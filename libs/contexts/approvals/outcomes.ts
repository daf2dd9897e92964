/** What other contexts may know of approvals, for their searches, reports and erasures. */
import { expressionBuilder, sql } from 'kysely';
import { fromEvents, type Db, type Tables } from '#platform';
import { itsDecision } from './repository.js';

const outcomes = expressionBuilder<Tables>()
  .selectFrom('approvals')
  .select(['id', 'decision_id', 'status', 'choice', 'answered_by', 'answered_with'])
  .select(['created_at', 'settled_at', 'settled_seq']);

/** How each approval stands, to join under the name `approval`. Postgres plans it as it would the table. */
export const approvalOutcomes = outcomes.as('approval');

/** The same, of those that wait for an answer or are the record of why a grant stands. */
export const approvalsInUse = outcomes
  .where(sql<boolean>`(status = 'pending' or id in (select approval_id from standing_grants))`)
  .as('approval');

export type ApprovalOutcome = Awaited<ReturnType<typeof outcomes.executeTakeFirstOrThrow>>;

/** By id. One that has been erased is left out. */
export async function findOutcomes(db: Db, ids: readonly string[]): Promise<Map<string, ApprovalOutcome>> {
  const wanted = db
    .selectFrom(approvalOutcomes)
    .selectAll()
    .where(sql<boolean>`id = any(${ids})`);
  return new Map((ids.length === 0 ? [] : await wanted.execute()).map((row) => [row.id, row]));
}

/** The `seq` of each decision whose approval has been denied since the event `after`. */
export async function findDeniedDecisions(db: Db, after: number): Promise<number[]> {
  const denied = db.selectFrom('approvals').where('status', '=', 'denied').where('settled_seq', '>', after);
  const rows = await denied.select(fromEvents<number>(itsDecision, sql`seq`).as('seq')).execute();
  return rows.map(({ seq }) => seq);
}

export const countGrantsGivenWith = async (db: Db, approvalId: string): Promise<number> =>
  (await db.selectFrom('standing_grants').select('id').where('approval_id', '=', approvalId).execute()).length;

/** For an erasure: drops the approvals that any of these events opened. */
export const forgetApprovals = (db: Db, seqs: readonly number[]) =>
  db
    .deleteFrom('approvals')
    .where(sql<boolean>`seq = any(${seqs})`)
    .execute();
