/** Reads approvals, each with the events that hold its text. */
import { sql, type Expression } from 'kysely';
import {
  actionText,
  type Action,
  type Actor,
  type Approval,
  type DecisionRequest,
  type Extent,
  type Judgement,
  type Review,
} from '#contract';
import type { Db } from '#platform';
import { choicesFor } from './approval.js';
import type { Opened, Question, Settled } from './events.js';
import { repeatedApproval } from './duplicates.js';

/** The part of a decision's record that an approval shows. */
type Asked = Judgement & { request: DecisionRequest; review?: Review };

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

/** For a row of `approvals`. Unlike a join, a sub-select is one look-up by key whatever the planner expects. */
export const fromOpening = <T>(value: Expression<unknown>) =>
  sql<T>`(select ${value} from events where events.seq = approvals.seq)`;

export const fromDecision = <T>(value: Expression<unknown>) =>
  sql<T>`(select ${value} from events where events.id = approvals.decision_id)`;

export const keyIsRevoked = (id: Expression<unknown> | string | null) =>
  sql<boolean>`(select revoked_at from keys where keys.id = ${id}) is not null`;

export const selectApprovals = (db: Db) =>
  db
    .selectFrom('approvals')
    .selectAll('approvals')
    .select([
      fromOpening<Actor>(sql`actor`).as('asker'),
      fromOpening<Opened>(sql`data`).as('opened'),
      fromDecision<Asked>(sql`data`).as('asked'),
      sql<Settled | null>`(select data from events where events.seq = approvals.settled_seq)`.as('settled'),
      repeatedApproval.as('repeats'),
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

export function toApproval({ opened, asked, settled, ...row }: ApprovalRow): Approval {
  const { action, agent, session, requested_by, env_type } = asked.request;
  const uncovered = opened.questions.filter(({ covers }) => !covers).map(({ rule, text }) => ({ rule, text }));
  return {
    id: row.id,
    status: row.status,
    decision_id: row.decision_id,
    fleet: row.fleet,
    key_name: row.asker.id,
    action,
    agent,
    session,
    requested_by,
    env_type,
    reason: asked.reason,
    findings: asked.findings,
    review: asked.review,
    choices: choicesFor(opened),
    covers: opened.questions
      .filter(({ covers }) => covers)
      .map((question) => ({ rule: question.rule, ...coverOf(question, action) })),
    uncovered: uncovered.length > 0 ? uncovered : undefined,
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
