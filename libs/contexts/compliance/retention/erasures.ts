/** Erasing decisions with all that follows from them, and finding the erasures that reach a span. */
import { sql } from 'kysely';
import { approvalStream, forgetApprovals } from '#approvals';
import type { Actor, LogEvent } from '#contract';
import { erasureRecorded, type ErasureRecord } from '#decisions';
import { findAftermaths, forgetOutcomes } from '#outcomes';
import {
  on,
  readPositions,
  readStoredEvents,
  type Db,
  type LogTransaction,
  type Projection,
  type Span,
} from '#platform';
import { forgetNotes } from '#sessions';
import { exportsHolding } from '../exports/exported-decisions.js';
import { among } from '../log/span.js';
import { addToRuns, type Run } from '../verifier/ranges.js';

type ErasureReason = Omit<ErasureRecord, 'ranges' | 'decisions' | 'exports'>;

/** The `seq` of these calls and of every event of their approvals, outcomes and discrepancies, in order. */
export async function eventsOf(db: Db, calls: readonly number[]): Promise<{ seqs: number[]; decisions: number }> {
  const rows = await db.selectFrom('decisions').select('approval_id').where(among(calls)).execute();
  const streams = rows.flatMap(({ approval_id }) => (approval_id === null ? [] : approvalStream(approval_id)));
  const answers = await readPositions(db, { stream: streams });
  const aftermathOf = await findAftermaths(db, calls);
  const seqs = [...calls.flatMap((seq) => [seq, ...aftermathOf(seq).seqs]), ...answers.map(({ seq }) => seq)];
  return { seqs: seqs.sort((a, b) => a - b), decisions: rows.length };
}

/** `calls` are decisions, and calls that ran unasked. The caller has made sure that none waits for an answer. */
export async function erase(
  tx: LogTransaction,
  actor: Actor,
  calls: readonly number[],
  reason: ErasureReason,
): Promise<void> {
  const ranges: Run[] = [];
  const { seqs, decisions } = await eventsOf(tx.db, calls);
  for (const seq of seqs) addToRuns(ranges, seq);
  // Recorded, because a rebuild can no longer tell which fleet an erased decision was of.
  const exports = await exportsHolding(tx.db, among(calls, 'decisions.seq'));
  await tx.append(actor, erasureRecorded({ ...reason, ranges, decisions, exports }));
}

/**
 * The database lets data go only while an erasure is the newest event, so this must run before any reaction can append.
 * On a rebuild it finds nothing left to do.
 */
export const erasuresProjection: Projection = {
  tables: [],
  handlers: [
    on(erasureRecorded, async (tx, { data: { ranges } }) => {
      const seqs = ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, n) => first + n));
      await tx.eraseData(seqs);
      await tx.db.deleteFrom('decisions').where(among(seqs)).execute();
      await forgetApprovals(tx.db, seqs);
      await forgetOutcomes(tx.db, seqs);
      await forgetNotes(tx.db, seqs);
    }),
  ],
};

/** Not parsed: an export and a check of the hash chain must get past an erasure that has been tampered with, to show it. */
export function erasuresIn(db: Db, { first, last }: Span): Promise<LogEvent[]> {
  const overlap = 'strict $.ranges[*] ? ($first <= $last && @[0] <= $last && $first <= @[1])';
  const where = sql`jsonb_path_exists(data, ${overlap}, ${JSON.stringify({ first, last })}, silent => true)`;
  return readStoredEvents(db, { types: [erasureRecorded], after: first, where });
}
