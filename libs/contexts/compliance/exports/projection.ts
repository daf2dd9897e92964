/** The table of exports, their jobs, and the removal of files that are no longer on offer. */
import type { Updateable } from 'kysely';
import { erasureRecorded, reaches, type ErasureRecord } from '#decisions';
import { on, type Db, type Projection, type Tables } from '#platform';
import { exportCompleted, exportExpired, exportFailed, exportRequested } from './events.js';

export const exportJob = 'write-export';
export const expiryJob = 'expire-export';

const update = (db: Db, id: string, change: Updateable<Tables['exports']>) =>
  db.updateTable('exports').set(change).where('id', '=', id).execute();

async function reachedBy(
  erasure: ErasureRecord,
  exports: { execute(): Promise<{ id: string; first_seq: number; last_seq: number }[]> },
): Promise<string[]> {
  return (await exports.execute())
    .filter(({ id, first_seq, last_seq }) => erasure.exports?.includes(id) ?? reaches(erasure, first_seq, last_seq))
    .map(({ id }) => id);
}

function whyWithdrawn({ exports, cause }: ErasureRecord): string {
  if (!exports) return 'Events in its range have since been erased.';
  return cause === 'retention'
    ? 'Retention has erased a decision that it held.'
    : 'An admin has erased a decision that it held.';
}

const spans = (db: Db) => db.selectFrom('exports').select(['exports.id', 'first_seq', 'last_seq']);

export const exportsProjection: Projection = {
  tables: ['exports'],
  handlers: [
    on(exportRequested, async (tx, event) => {
      const {
        id,
        seq,
        at,
        actor,
        data: { from, to, ...terms },
      } = event;
      await tx.db
        .insertInto('exports')
        .values({
          ...terms,
          id,
          seq,
          from_time: from,
          to_time: to,
          requested_by: JSON.stringify(actor),
          created_at: at,
        })
        .execute();
      await tx.enqueueJob(exportJob, id, event);
    }),
    on(exportCompleted, async (tx, event) => {
      const { export_id, file_id, records, bytes, sha256, kept_for } = event.data;
      const expires_at = new Date(Date.parse(event.at) + kept_for * 1000);
      await update(tx.db, export_id, {
        status: 'done',
        finished_at: event.at,
        expires_at,
        file_id,
        records,
        bytes,
        sha256,
      });
      await tx.completeJobs(exportJob, export_id);
      await tx.enqueueJob(expiryJob, export_id, event, expires_at);
    }),
    on(exportFailed, async (tx, { at, data }) => {
      await update(tx.db, data.export_id, {
        status: 'failed',
        finished_at: at,
        detail: "It could not be written; the worker's log has the cause.",
      });
      await tx.completeJobs(exportJob, data.export_id);
    }),
    on(exportExpired, async (tx, { data }) => {
      await update(tx.db, data.export_id, { status: 'withdrawn', file_id: null, detail: 'It has expired.' });
      await tx.completeJobs(expiryJob, data.export_id);
    }),
    on(erasureRecorded, async (tx, { data }) => {
      for (const id of await reachedBy(data, spans(tx.db).where('status', '=', 'done'))) {
        await update(tx.db, id, { status: 'withdrawn', file_id: null, detail: whyWithdrawn(data) });
        await tx.completeJobs(expiryJob, id);
      }
    }),
  ],
};

const filesOf = (db: Db, exportId: string) => db.deleteFrom('export_files').where('export_id', '=', exportId);

/** Reactions, since a rebuild must leave the files alone. A run whose file is removed under it starts again. */
export const fileRemovals = [
  on(exportCompleted, ({ db }, { data }) => filesOf(db, data.export_id).where('id', '<>', data.file_id).execute()),
  on(exportFailed, ({ db }, { data }) => filesOf(db, data.export_id).execute()),
  on(exportExpired, ({ db }, { data }) => filesOf(db, data.export_id).execute()),
  on(erasureRecorded, async ({ db }, { data }) => {
    const stored = spans(db).innerJoin('export_files', 'export_id', 'exports.id');
    for (const id of await reachedBy(data, stored)) await filesOf(db, id).execute();
  }),
];
