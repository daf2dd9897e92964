/** A backtest's life, and the job that runs it. */
import { z } from 'zod';
import { BacktestReport, Baseline, Flip, Indeterminacy } from '#contract';
import { defineEvent, on, selectEvents, toLogEvent, type Db, type Projection, type RecordedEvent } from '#platform';
import { StoredDocument } from '../events.js';

export const backtestJob = 'backtest';

const streamOf = (id: string): string => `backtest:${id}`;

const BacktestTerms = StoredDocument.extend({
  fleet: z.string().nullable(),
  days: z.number(),
  against: Baseline,
  /** Whether the API has a model for smart mode, which a worker's own settings need not say. */
  has_model: z.boolean().optional(),
});
export type BacktestTerms = z.infer<typeof BacktestTerms>;

/** Its id is the backtest's. The period ends at this event. */
export const backtestRequested = defineEvent('backtest.requested', BacktestTerms, { stream: (_, id) => streamOf(id) });

const TalliedFlip = Flip.omit({ examples: true, listed: true }).extend({
  example_seqs: z.array(z.int()),
  seqs: z.array(z.int()).optional(),
});

const Tallied = BacktestReport.pick({ unchanged: true, loosened: true, tightened: true, indeterminate: true }).extend({
  causes: z.partialRecord(Indeterminacy, z.int()).optional(),
  flips: z.array(TalliedFlip),
});

const Ended = z.object({
  backtest_id: z.string(),
  fleet: z.string().nullable(),
  tally: Tallied.optional(),
  error: z.string().optional(),
});

export const backtestEnded = defineEvent('backtest.ended', Ended, {
  stream: ({ backtest_id }) => streamOf(backtest_id),
});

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
