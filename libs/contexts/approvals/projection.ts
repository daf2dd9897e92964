/** The table of approvals, and the expiry job of each pending one. */
import { sql } from 'kysely';
import { on, onRun, type Projection } from '#platform';
import { approvalAnswered, approvalOpened, approvalSettled } from './events.js';

/** The SQL function `open_approval` enqueues it, under the approval's id. */
export const expiryJob = 'expire-approval';

export const approvalsProjection: Projection = {
  tables: ['approvals', 'approval_terms'],
  inDatabase: [approvalOpened],
  handlers: [
    on(approvalAnswered, ({ db }, { seq, actor, data }) =>
      db
        .updateTable('approvals')
        .set({ answer_seqs: sql`answer_seqs || ${seq}::bigint`, approvers: sql`approvers || ${actor.id}::text` })
        .where('id', '=', data.approval_id)
        .execute(),
    ),
    onRun(approvalSettled, async (tx, events) => {
      const ids = events.map(({ data }) => data.approval_id);
      const outcomes = events.map(
        ({ seq, at, actor, data: { approval_id, status, choice, cause, answered_with } }) => ({
          id: approval_id,
          status,
          choice,
          answered_with,
          settled_at: at,
          settled_seq: seq,
          answered_by: cause === 'timeout' || cause === 'withdrawal' ? null : actor,
        }),
      );
      // The planner cannot see into the JSON, so the ids are repeated for it to find the rows by their key.
      await sql`update approvals set status = outcome.status, choice = outcome.choice, settled_at = outcome.settled_at,
          settled_seq = outcome.settled_seq, answered_by = outcome.answered_by, answered_with = outcome.answered_with
        from jsonb_populate_recordset(null::approvals, ${JSON.stringify(outcomes)}) as outcome
        where approvals.tenant_id = current_tenant() and approvals.id = outcome.id and approvals.id = any(${ids}::uuid[])`.execute(
        tx.db,
      );
      await tx.completeJobs(expiryJob, ...ids);
    }),
  ],
};
