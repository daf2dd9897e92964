/** Erasing decisions with their approvals, and finding the erasures that reach a span. */
import { sql } from 'kysely';
import { approvalStream, forgetApprovals } from '#approvals';
import type { Actor, LogEvent } from '#contract';
import { erasureRecorded, type ErasureRecord } from '#decisions';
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

/** The `seq` of these decisions and of every event of their approvals, in order. */
export async function eventsOf(db: Db, decisions: readonly number[]): Promise<number[]> {
  const rows = await db.selectFrom('decisions').select('approval_id').where(among(decisions)).execute();
  const streams = rows.flatMap(({ approval_id }) => (approval_id === null ? [] : approvalStream(approval_id)));
  const followers = await readPositions(db, { stream: streams });
  return [...decisions, ...followers.map(({ seq }) => seq)].sort((a, b) => a - b);
}

/** The caller has made sure that none of these decisions waits for an answer. */
export async function erase(
  tx: LogTransaction,
  actor: Actor,
  decisions: readonly number[],
  reason: ErasureReason,
): Promise<void> {
  const ranges: Run[] = [];
  for (const seq of await eventsOf(tx.db, decisions)) addToRuns(ranges, seq);
  // Recorded, because a rebuild can no longer tell which fleet an erased decision was of.
  const exports = await exportsHolding(tx.db, among(decisions, 'decisions.seq'));
  await tx.append(actor, erasureRecorded({ ...reason, ranges, decisions: decisions.length, exports }));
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
