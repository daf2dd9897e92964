/** The table of approvals, and the expiry that each pending one is owed. */
import { on, type Projection } from '#store';
import { approvalOpened, approvalSettled } from './events.js';

/** The SQL function `open_approval` owes it, under the approval's id. */
export const expiryJob = 'expire-approval';

export const approvalsProjection: Projection = {
  tables: ['approvals'],
  inDatabase: [approvalOpened],
  handlers: [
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
