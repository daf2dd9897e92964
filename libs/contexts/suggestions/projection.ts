/** The runs, the job that does the waiting ones, and the dismissals. */
import { erasureRecorded } from '#decisions';
import { on, type LogTransaction, type Projection, type RecordedEvent } from '#platform';
import { miningEnded, miningRequested, suggestionDismissed } from './events.js';
import { hasWaitingRun, selectRuns } from './repository.js';

/** Long logs have a queue of their own, so that a short one never waits behind them. */
export const miningJobs = { short: 'mine-suggestions', long: 'mine-suggestions-long' } as const;
const longLog = 50_000;

/** Being the same for all of a tenant's runs, it keeps them to one at a time. */
const miningSubject = 'history';

const enqueueMining = (tx: LogTransaction, cause: RecordedEvent) =>
  tx.enqueueJob(cause.seq < longLog ? miningJobs.short : miningJobs.long, miningSubject, cause);

async function startRun(tx: LogTransaction, event: RecordedEvent): Promise<void> {
  if (!(await hasWaitingRun(tx.db))) await enqueueMining(tx, event);
  await tx.db.insertInto('suggestion_runs').values({ id: event.id, seq: event.seq, created_at: event.at }).execute();
}

export const suggestionsProjection: Projection = {
  tables: ['suggestion_runs', 'dismissed_suggestions'],
  handlers: [
    on(miningRequested, startRun),
    on(erasureRecorded, async (tx, event) => {
      if (await selectRuns(tx.db).executeTakeFirst()) await startRun(tx, event);
    }),
    on(miningEnded, async (tx, event) => {
      const { status, through_seq } = event.data;
      await tx.db
        .updateTable('suggestion_runs')
        .set({ status, through_seq, finished_at: event.at })
        .where('status', '=', 'pending')
        .where('seq', '<=', through_seq)
        .execute();
      for (const name of Object.values(miningJobs)) await tx.completeJobs(name, miningSubject);
      if (await hasWaitingRun(tx.db)) await enqueueMining(tx, event);
    }),
    on(suggestionDismissed, (tx, { data }) =>
      tx.db
        .insertInto('dismissed_suggestions')
        .values({ id: data.suggestion_id, fleet: data.fleet })
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    ),
  ],
};
