/** A backtest's life, and the job that runs it. */
import { z } from 'zod';
import { BacktestReport, Baseline, Flip, Indeterminacy } from '#contract';
import { defineEvent, on, readEvents, type Db, type Projection } from '#platform';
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
  seqs: z.array(z.int()),
});

const Tallied = BacktestReport.pick({ unchanged: true, loosened: true, tightened: true, indeterminate: true }).extend({
  causes: z.partialRecord(Indeterminacy, z.int()),
  flips: z.array(TalliedFlip),
  /** With the draft, a rule or a whole layer is only monitored, which no flip can show. */
  monitors: z.literal(true).optional(),
});
export type Tallied = z.infer<typeof Tallied>;

const Ended = z.object({
  backtest_id: z.string(),
  fleet: z.string().nullable(),
  tally: Tallied.optional(),
  error: z.string().optional(),
});

/** The first release counted no causes, and kept the places of a flip's examples alone. */
const EndedV1 = Ended.extend({
  tally: Tallied.partial({ causes: true })
    .extend({ flips: z.array(TalliedFlip.partial({ seqs: true })) })
    .optional(),
}).transform(({ tally, ...ended }): z.infer<typeof Ended> => {
  if (!tally) return ended;
  const flips = tally.flips.map((flip) => ({ seqs: flip.example_seqs, ...flip }));
  return { ...ended, tally: { causes: {}, ...tally, flips } };
});

/** It needs no higher `format`: the first release takes no notice of versions, and finds every field that it knows. */
export const backtestEnded = defineEvent('backtest.ended', Ended, {
  version: 2,
  upcasters: { 1: EndedV1 },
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
  const events = await readEvents(db, { stream: streamOf(id) });
  return { requested: events.find(backtestRequested.is), ended: events.find(backtestEnded.is) };
}
