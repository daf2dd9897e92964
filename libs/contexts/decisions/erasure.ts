/** The event that erases decisions. Whatever keeps a copy of a decision's text follows it, and drops that copy. */
import { z } from 'zod';
import { defineEvent } from '#platform';

const ErasureRecord = z.object({
  cause: z.enum(['request', 'retention']),
  /** The first and last `seq` of each run of events whose data went: decisions with all that follows from them, and unasked calls. */
  ranges: z.array(z.tuple([z.int(), z.int()]).readonly()),
  /** How many of them are decisions. */
  decisions: z.int(),
  /** The exports that held any of them. An event without this withdrew every export whose range it reached. */
  exports: z.array(z.string()).optional(),
  /** These belong to a `request`, which names a decision or the discrepancy of an unasked call. */
  decision_id: z.string().optional(),
  discrepancy_id: z.string().optional(),
  /** Keyed hashes of that decision's call id and session, so that a late report on it does not bring its text back. */
  call_digest: z.string().optional(),
  session_digest: z.string().optional(),
  fleet: z.string().optional(),
  reason: z.string().optional(),
});
export type ErasureRecord = z.infer<typeof ErasureRecord>;

export const erasureRecorded = defineEvent('erasure.recorded', ErasureRecord, {
  stream: ({ call_digest }) => call_digest && `erased-call:${call_digest}`,
});

/** Whether an erasure took any event from `first` to `last`. */
export const reaches = ({ ranges }: ErasureRecord, first: number, last: number): boolean =>
  first <= last && ranges.some(([from, to]) => from <= last && first <= to);
