/** Reads approvals, joining each to the events that hold its text. */
import { sql } from 'kysely';
import { actionText, type Action, type Approval, type DecisionRequest, type Judgement, type Review } from '#contract';
import type { Db } from '#store';
import { choicesFor } from './approval.js';
import type { Opened, Question, Settled } from './events.js';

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

export const selectApprovals = (db: Db) =>
  db
    .selectFrom('approvals')
    .innerJoin('events as opened', 'opened.seq', 'approvals.seq')
    .innerJoin('events as decision', 'decision.id', 'approvals.decision_id')
    .leftJoin('events as settled', 'settled.seq', 'approvals.settled_seq')
    .selectAll('approvals')
    .select([
      'opened.actor as asker',
      sql<Opened>`opened.data`.as('opened'),
      sql<Asked>`decision.data`.as('asked'),
      sql<Settled | null>`settled.data`.as('settled'),
      isOverdue.as('overdue'),
    ]);

export type ApprovalRow = Awaited<ReturnType<ReturnType<typeof selectApprovals>['executeTakeFirstOrThrow']>>;

export const coveredText = ({ text, whole }: Question, action: Action): string => (whole ? actionText(action) : text);

export function toApproval({ opened, asked, settled, ...row }: ApprovalRow): Approval {
  const { action, agent, session, requested_by, env_type } = asked.request;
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
      .map((question) => ({ rule: question.rule, text: coveredText(question, action) })),
    session_idle: opened.session_idle,
    created_at: row.created_at.toISOString(),
    expires_at: row.expires_at.toISOString(),
    settled_at: row.settled_at?.toISOString() ?? null,
    cause: settled?.cause,
    choice: row.choice,
    scope: settled?.scope ?? null,
    comment: settled?.comment ?? null,
    answered_by: row.answered_by,
  };
}
