/** Reads recorded decisions for a backtest. */
import { sql } from 'kysely';
import type { FlippedDecision, Page, PageQuery } from '#contract';
import type { PastDecision } from '#policy';
import { fillingSeq, type Db } from '#platform';

const pageSize = 500;

const selectDecisions = (db: Db) =>
  db
    .selectFrom('events')
    .select(['id', 'seq', 'at', sql<PastDecision | null>`data`.as('data')])
    .where('type', '=', 'decision.made');

/** The decisions among the next events from `first` on. An erased one names no fleet, so only the organisation counts it. */
export async function pageOfDecisions(db: Db, fleet: string | null, first: number, end: number) {
  const last = Math.min(first + pageSize, end) - 1;
  const next = ((await fillingSeq(db, sql`seq between ${first} and ${last}`)) ?? last) + 1;
  const decisions = await selectDecisions(db)
    .where('seq', '>=', first)
    .where('seq', '<', next)
    .$if(fleet !== null, (query) => query.where(sql`data->>'fleet'`, '=', fleet))
    .orderBy('seq')
    .execute();
  return { decisions, next };
}

/** Leaves out those that have been erased since. */
export async function findExamples(db: Db, seqs: readonly number[]) {
  const rows = seqs.length > 0 ? await selectDecisions(db).where('seq', 'in', seqs).orderBy('seq').execute() : [];
  return rows.flatMap(({ id, seq, at, data }) =>
    data ? { id, seq, at: at.toISOString(), fleet: data.fleet, action: data.request.action } : [],
  );
}

/** A page of the decisions at `seqs`, which are in order. */
export async function pageOfFlipped(
  db: Db,
  seqs: readonly number[],
  { after = 0, limit }: PageQuery,
): Promise<Page<FlippedDecision>> {
  const wanted = seqs.filter((seq) => seq > after).slice(0, limit);
  if (wanted.length === 0) return { items: [], next: null };
  const last = (await fillingSeq(db, sql`seq in (${sql.join(wanted)})`)) ?? Math.max(...wanted);
  const items = await findExamples(
    db,
    wanted.filter((seq) => seq <= last),
  );
  return { items, next: last === seqs.at(-1) ? null : String(last) };
}
