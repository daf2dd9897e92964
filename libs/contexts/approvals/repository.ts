/** Reads approvals, each with the events that hold its text. */
import { sql, type Expression } from 'kysely';
import { actionText, type Action, type Approval, type Extent } from '#contract';
import { decisionMade } from '#decisions/events';
import { eventAsJson, type Db, type StoredEvent } from '#platform';
import { choicesFor, progressOf } from './answers.js';
import { approvalAnswered, approvalOpened, approvalSettled, type Opened, type Question } from './events.js';
import { originalApproval } from './duplicates.js';
import type { Unseal } from './sealed-changes.js';

/** As a sub-select the clock is read once, so an index can be searched for it. */
export const isOverdue = sql<boolean>`status = 'pending' and expires_at <= (select clock_timestamp())`;

export const findOverdue = (db: Db, limit: number) =>
  db
    .selectFrom('approvals')
    .select(['id', 'fleet'])
    .where(isOverdue)
    .orderBy('expires_at')
    .orderBy('seq')
    .limit(limit)
    .execute();

/** Those that are pending and still in time. */
export const findWaiting = (db: Db, which: Expression<boolean>) =>
  db
    .selectFrom('approvals')
    .select(['id', 'fleet'])
    .where('status', '=', 'pending')
    .where((eb) => eb.and([which, eb.not(eb.parens(isOverdue))]))
    .execute();

/** For a row of `approvals`: the event that opened it, and that of its decision. */
export const itsOpening = { id: sql.ref('approvals.id') };
export const itsDecision = { id: sql.ref('approvals.decision_id') };

export const selectApprovals = (db: Db) =>
  db
    .selectFrom('approvals')
    .selectAll('approvals')
    .select([
      eventAsJson(itsOpening).as('opening'),
      eventAsJson(itsDecision).as('decision'),
      eventAsJson({ seq: sql.ref('approvals.settled_seq') }).as('settlement'),
      sql<StoredEvent[]>`to_json(array${eventAsJson({ seq: sql`any(approvals.answer_seqs)` })})`.as('answers'),
      originalApproval.as('repeats'),
      isOverdue.as('overdue'),
    ]);

export type ApprovalRow = Awaited<ReturnType<ReturnType<typeof selectApprovals>['executeTakeFirstOrThrow']>>;

/** What an exact grant for this question covers. */
export function coverOf({ text: part, whole, extent }: Question, action: Action): Extent & { text: string } {
  const text = whole ? actionText(action) : part;
  if (extent) return { text, ...extent };
  // The caller's folder is sure to be the right one only if nothing runs before the text.
  return { text, cwd: 'cwd' in action && actionText(action).startsWith(text) ? action.cwd : undefined };
}

/** A request without demands has no event for an answer but its settlement, and nor has a denial. */
function answersOf(row: ApprovalRow, opened: Opened): Pick<Approval, 'demands' | 'required' | 'answers'> {
  const approvals = row.answers.map(approvalAnswered.parse).sort((one, other) => one.seq - other.seq);
  const settlement = row.settlement && approvalSettled.parse(row.settlement);
  const isOwnAnswer = approvals.length === 0 || settlement?.data.status === 'denied';
  const answers = [...approvals, ...(settlement && isOwnAnswer ? [settlement] : [])].flatMap(
    ({ actor: by, at, data: { choice, comment } }) => (choice ? { by, choice, at, comment } : []),
  );
  const isApproved = row.status === 'approved';
  const demands = progressOf(
    opened,
    approvals.map(({ data }) => data),
  ).map((demand) => (isApproved ? { ...demand, approved: Math.max(demand.approved, demand.count) } : demand));
  const missing = Math.max(0, ...demands.map(({ count, approved }) => count - approved));
  return { demands: opened.demands && demands, required: Math.max(1, approvals.length + missing), answers };
}

export async function findApproval(db: Db, id: string, unseal?: Unseal): Promise<Approval | undefined> {
  const row = await selectApprovals(db).where('approvals.id', '=', id).executeTakeFirst();
  return row && toApproval(row, unseal);
}

/** Without `unseal`, as for those who read the log, a write's change is left out. */
export function toApproval(row: ApprovalRow, unseal?: Unseal): Approval {
  const { actor: asker, data: opened } = approvalOpened.parse(row.opening);
  const asked = decisionMade.parse(row.decision).data;
  const settled = row.settlement && approvalSettled.parse(row.settlement).data;
  const { action, context, call_id, justification, agent, session, requested_by, env_type } = asked.request;
  const uncovered = opened.questions.filter(({ covers }) => !covers).map(({ rule, text }) => ({ rule, text }));
  return {
    id: row.id,
    status: row.status,
    decision_id: row.decision_id,
    fleet: row.fleet,
    key_name: asker.id,
    action,
    context,
    call_id,
    justification,
    agent,
    session,
    requested_by,
    env_type,
    reason: asked.reason,
    findings: asked.findings,
    review: asked.review,
    ...(opened.sealed_change && unseal?.(opened.sealed_change)),
    choices: choicesFor(opened),
    covers: opened.questions
      .filter(({ covers }) => covers)
      .map((question) => ({ rule: question.rule, ...coverOf(question, action) })),
    uncovered: uncovered.length > 0 ? uncovered : undefined,
    ...answersOf(row, opened),
    session_idle: opened.session_idle,
    created_at: row.created_at.toISOString(),
    expires_at: row.expires_at.toISOString(),
    settled_at: row.settled_at?.toISOString() ?? null,
    cause: settled?.cause,
    choice: row.choice,
    scope: settled?.scope ?? null,
    grant_expires_at: settled?.grant_expires_at,
    comment: settled?.comment ?? null,
    answered_by: row.answered_by,
    answered_with: row.answered_with ?? undefined,
    repeats: row.repeats ?? undefined,
  };
}
