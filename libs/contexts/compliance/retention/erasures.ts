/** Erasing decisions with their approvals, and finding the erasures that reach a span. */
import { sql } from 'kysely';
import { approvalStream } from '#approvals';
import type { Actor, LogEvent } from '#contract';
import { erasureRecorded, reaches, type ErasureRecord } from '#decisions';
import { on, selectEvents, toLogEvent, type Db, type LogTransaction, type Projection } from '#platform';
import { exportsHolding } from '../exports/holdings.js';
import { among, type Span } from '../log/span.js';
import { addToRuns, type Run } from '../verifier/ranges.js';

type Grounds = Omit<ErasureRecord, 'ranges' | 'decisions' | 'exports'>;

/** The `seq` of these decisions and of every event of their approvals, in order. */
export async function eventsOf(db: Db, decisions: readonly number[]): Promise<number[]> {
  const asked = await db
    .selectFrom('events')
    .select(sql<string | null>`data#>>'{approval,id}'`.as('id'))
    .where(among(decisions))
    .execute();
  const streams = asked.flatMap(({ id }) => (id === null ? [] : approvalStream(id)));
  const followers = await db
    .selectFrom('events')
    .select('seq')
    .where(sql<boolean>`stream = any(${streams}::text[])`)
    .execute();
  return [...decisions, ...followers.map(({ seq }) => seq)].sort((a, b) => a - b);
}

/** The caller has made sure that none of these decisions waits for an answer. */
export async function erase(
  tx: LogTransaction,
  actor: Actor,
  decisions: readonly number[],
  grounds: Grounds,
): Promise<void> {
  const ranges: Run[] = [];
  for (const seq of await eventsOf(tx.db, decisions)) addToRuns(ranges, seq);
  // Recorded, because a rebuild can no longer tell which fleet an erased decision was of.
  const exports = await exportsHolding(tx.db, among(decisions, 'decisions.seq'));
  await tx.append(actor, erasureRecorded({ ...grounds, ranges, decisions: decisions.length, exports }));
}

/**
 * The database lets data go only while an erasure is the newest event, so this must run before any reaction can append.
 * On a rebuild it finds nothing left to do.
 */
export const erasuresProjection: Projection = {
  tables: [],
  handlers: [
    on(erasureRecorded, async ({ db }, { data: { ranges } }) => {
      const erased = among(
        ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, offset) => first + offset)),
      );
      await db
        .updateTable('events')
        .set({ data: null, salt: null })
        .where(erased)
        .where('salt', 'is not', null)
        .execute();
      await db.deleteFrom('decisions').where(erased).execute();
      await db.deleteFrom('approvals').where(erased).execute();
    }),
  ],
};

export async function erasuresIn(db: Db, { first, last }: Span): Promise<(LogEvent & { data: ErasureRecord })[]> {
  const rows = await selectEvents(db)
    .where('type', '=', erasureRecorded.type)
    .where('seq', '>', first)
    .where(
      sql<boolean>`data#>'{ranges,0,0}' <= to_jsonb(${last}::bigint) and data#>'{ranges,-1,1}' >= to_jsonb(${first}::bigint)`,
    )
    .orderBy('seq')
    .execute();
  return rows
    .map(toLogEvent)
    .flatMap((event) => (erasureRecorded.is(event) && reaches(event.data, first, last) ? [event] : []));
}
