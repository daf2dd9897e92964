/** A check of the whole log that somebody asked for. Scheduled checks leave no event. */
import type { ChainBreak } from '#contract';
import { defineEvent, on, type Projection } from '#platform';

export const checkJob = 'check-chain';

/** The subject of the job: a tenant has one such check at a time. */
export const wholeLog = 'whole';

export const checkRequested = defineEvent<Record<string, never>>('chain.check_requested', { version: 1 });

export const chainChecked = defineEvent<{ checked_seq: number; break: ChainBreak | null }>('chain.checked', {
  version: 1,
});

export const checksProjection: Projection = {
  tables: [],
  handlers: [
    on(checkRequested, (tx, event) => tx.enqueueJob(checkJob, wholeLog, event)),
    on(chainChecked, (tx) => tx.completeJobs(checkJob, wholeLog)),
  ],
};
