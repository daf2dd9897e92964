/** The event that erases decisions. Whatever keeps a copy of a decision's text follows it, and drops that copy. */
import { defineEvent } from '#platform';

/** The first and the last `seq` of a run of events. */
type SeqRange = readonly [first: number, last: number];

export interface ErasureRecord {
  cause: 'request' | 'retention';
  /** Exactly the events whose data went in this commit, in order: decisions, and every event of their approvals. */
  ranges: SeqRange[];
  /** How many of them are decisions. */
  decisions: number;
  /** The exports that held any of them. An event without this withdrew every export whose range it reached. */
  exports?: string[];
  /** These three belong to a `request`. */
  decision_id?: string;
  fleet?: string;
  reason?: string;
}

export const erasureRecorded = defineEvent<ErasureRecord>('erasure.recorded', { version: 1 });

/** Whether an erasure took any event from `first` to `last`. */
export const reaches = ({ ranges }: ErasureRecord, first: number, last = first): boolean =>
  first <= last && ranges.some(([from, to]) => from <= last && first <= to);
