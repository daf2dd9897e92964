/** Reads recorded decisions for a backtest. */
import type { FlippedDecision, Page, PageQuery } from '#contract';
import { decisionMade } from '#decisions/events';
import { readEvents, readEventsOf, seqAtByteLimit, type Db } from '#platform';
import { aboutFleet } from '#tenancy';

const pageSize = 500;

/** The decisions among the next events from `first` on. An erased one names no fleet, so only the organisation counts it. */
export async function pageOfDecisions(db: Db, fleet: string | null, first: number, end: number) {
  const last = Math.min(first + pageSize, end) - 1;
  const span = { first, last: (await seqAtByteLimit(db, { span: { first, last } })) ?? last };
  const events = await readEvents(db, { span, types: [decisionMade], where: aboutFleet(fleet) });
  const decisions = events.map((event) => ({
    seq: event.seq,
    keyId: event.actor.key_id,
    data: decisionMade.is(event) ? { ...event.data, envelope: { agent: event.actor.id, at: event.at } } : null,
  }));
  return { decisions, next: span.last + 1 };
}

/** Leaves out those that have been erased since. */
export async function findExamples(db: Db, seqs: readonly number[]) {
  const decisions = await readEventsOf(db, decisionMade, { seq: seqs });
  return decisions.map(({ id, seq, at, data }) => ({ id, seq, at, fleet: data.fleet, action: data.request.action }));
}

/** A page of the decisions at `seqs`, which are in order. */
export async function pageOfFlipped(
  db: Db,
  seqs: readonly number[],
  { after = 0, limit }: PageQuery,
): Promise<Page<FlippedDecision>> {
  const wanted = seqs.filter((seq) => seq > after).slice(0, limit);
  if (wanted.length === 0) return { items: [], next: null };
  const last = (await seqAtByteLimit(db, { seq: wanted })) ?? Math.max(...wanted);
  const items = await findExamples(
    db,
    wanted.filter((seq) => seq <= last),
  );
  return { items, next: last === seqs.at(-1) ? null : String(last) };
}
