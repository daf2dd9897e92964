/** A backtest's life, and the job that it leaves owed. */
import type { Baseline } from '#contract';
import type { Tallied } from '#policy';
import { defineEvent, on, selectEvents, toLogEvent, type Db, type Projection, type RecordedEvent } from '#platform';
import type { StoredDocument } from '../events.js';

export const backtestJob = 'backtest';

const streamOf = (id: string): string => `backtest:${id}`;

export interface BacktestTerms extends StoredDocument {
  fleet: string | null;
  days: number;
  against: Baseline;
  /** Whether the API has a model for smart mode, which a worker's own settings need not say. */
  has_model?: boolean;
}

/** Its id is the backtest's. The period ends at this event. */
export const backtestRequested = defineEvent<BacktestTerms>('backtest.requested', {
  version: 1,
  stream: (_, id) => streamOf(id),
});

export const backtestEnded = defineEvent<{
  backtest_id: string;
  fleet: string | null;
  tally?: Tallied;
  error?: string;
}>('backtest.ended', { version: 1, stream: ({ backtest_id }) => streamOf(backtest_id) });

export const backtestsProjection: Projection = {
  tables: [],
  handlers: [
    on(backtestRequested, (tx, event) => tx.enqueueJob(backtestJob, event.id, event)),
    on(backtestEnded, (tx, { data }) => tx.completeJobs(backtestJob, data.backtest_id)),
  ],
};

export async function findBacktest(db: Db, id: string) {
  const rows = await selectEvents(db).where('stream', '=', streamOf(id)).execute();
  const events: RecordedEvent[] = rows.map(toLogEvent);
  return {
    requested: events.find((event) => backtestRequested.is(event)),
    ended: events.find((event) => backtestEnded.is(event)),
  };
}
