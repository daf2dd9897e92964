/** The runs, the job that the waiting ones are owed, and the dismissals. */
import { erasureRecorded } from '#decisions';
import { on, type LogTransaction, type Projection, type RecordedEvent } from '#platform';
import { miningEnded, miningRequested, suggestionDismissed } from './events.js';
import { hasWaitingRun, selectRuns } from './repository.js';

/** Long logs have a queue of their own, so that a short one never waits behind them. */
export const lanes = { short: 'mine-suggestions', long: 'mine-suggestions-long' } as const;
const longLog = 50_000;

/** Being the same for all of a tenant's runs, it keeps them to one at a time. */
export const miningSubject = 'history';

const owe = (tx: LogTransaction, cause: RecordedEvent) =>
  tx.enqueueJob(cause.seq < longLog ? lanes.short : lanes.long, miningSubject, cause);

async function startRun(tx: LogTransaction, event: RecordedEvent): Promise<void> {
  if (!(await hasWaitingRun(tx.db))) await owe(tx, event);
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
      for (const lane of Object.values(lanes)) await tx.completeJobs(lane, miningSubject);
      if (await hasWaitingRun(tx.db)) await owe(tx, event);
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
