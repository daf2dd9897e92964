/** A check of the whole log that somebody asked for. Scheduled checks leave no event. */
import { z } from 'zod';
import { ChainBreak } from '#contract';
import { defineEvent, on, type Projection } from '#platform';

export const checkJob = 'check-chain';

/** The subject of the job: a tenant has one such check at a time. */
export const wholeLog = 'whole';

export const checkRequested = defineEvent('chain.check_requested', z.object({}));

const Checked = z.object({ checked_seq: z.int(), break: ChainBreak.nullable() });
export const chainChecked = defineEvent('chain.checked', Checked);

export const checksProjection: Projection = {
  tables: [],
  handlers: [
    on(checkRequested, (tx, event) => tx.enqueueJob(checkJob, wholeLog, event)),
    on(chainChecked, (tx) => tx.completeJobs(checkJob, wholeLog)),
  ],
};
