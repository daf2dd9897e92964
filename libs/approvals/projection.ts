/** The table of approvals, and the expiry that each pending one is owed. */
import { on, type Projection } from '#store';
import { approvalOpened, approvalSettled } from './events.js';

export const expiryJob = 'expire-approval';

export const approvalsProjection: Projection = {
  tables: ['approvals'],
  handlers: [
    on(approvalOpened, async (tx, event) => {
      const { id, seq, at, actor, data } = event;
      const expires_at = new Date(Date.parse(at) + data.timeout * 1000);
      await tx.db
        .insertInto('approvals')
        .values({
          id,
          seq,
          decision_id: data.decision_id,
          fleet: data.fleet,
          key_id: actor.key_id,
          created_at: at,
          expires_at,
        })
        .execute();
      await tx.owe(expiryJob, id, event, expires_at);
    }),
    on(approvalSettled, async (tx, { seq, at, actor, data }) => {
      const answered_by = data.cause === 'timeout' ? null : JSON.stringify(actor);
      await tx.db
        .updateTable('approvals')
        .set({ status: data.status, choice: data.choice, settled_at: at, settled_seq: seq, answered_by })
        .where('id', '=', data.approval_id)
        .execute();
      await tx.discharge(expiryJob, data.approval_id);
    }),
  ],
};
