/** A page of the events that a filter finds. It costs about the same however long the log is. */
import { sql, type Expression, type RawBuilder } from 'kysely';
import type { LogEvent, Page, PageQuery, TimeRange } from '#contract';
import type { Database, Db, Order, Span } from '#platform';
import { readBatch } from './batches.js';
import { among, sizeOf, spanOf, within } from './span.js';

type Paging = PageQuery & TimeRange & { order: Order };

/** A query that an index answers in the order of `seq`. */
export type Candidates = RawBuilder<{ seq: number }>;

export interface Search {
  /** Gives the first `count` matches in a window, in the page's order. `window` is a condition on `seq`. */
  find(db: Db, window: Expression<boolean>, count: number): Promise<{ seq: number }[]>;
  /** If every match is among these, the rest of the log is skipped. */
  readonly candidates?: readonly Candidates[];
}

const widestWindow = 20_000;

/** Milliseconds after which a search for something rare answers with what it has, and a cursor. */
const timeBudget = 2000;

export async function pageOfEvents(
  database: Database,
  tenantId: string,
  paging: Paging,
  search: Search,
): Promise<Page<LogEvent>> {
  const { seqs, next } = await findSeqs(database, tenantId, paging, search);
  const { events, filledAt } = await database.tenant(tenantId, (db) => readBatch(db, { seq: seqs }, paging.order));
  const cursor = filledAt === seqs.at(-1) ? next : (filledAt ?? next);
  return { items: events, next: cursor === undefined ? null : String(cursor) };
}

/** The next `width` events of what is left, or the next `width` candidates. `edge` is where it ends. */
async function nextWindow(db: Db, { candidates }: Search, rest: Span, width: number, order: Order) {
  const { first, last } = rest;
  if (!candidates) {
    const edge = order === 'asc' ? Math.min(last, first + width - 1) : Math.max(first, last - width + 1);
    return { edge, window: within(order === 'asc' ? { first, last: edge } : { first: edge, last }) };
  }
  const nearest = sql`order by seq ${sql.raw(order)} limit ${width}`;
  const each = candidates.map((query) => sql`(select seq from (${query}) as found where ${within(rest)} ${nearest})`);
  const all = sql<{ seq: number }>`select seq from (${sql.join(each, sql` union all `)}) as found ${nearest}`;
  const seqs = (await all.execute(db)).rows.map(({ seq }) => seq);
  return { edge: seqs[width - 1] ?? (order === 'asc' ? last : first), window: among(seqs) };
}

/** Looks through ever wider windows, each in a transaction of its own, so that no plan can read the whole log. */
export async function findSeqs(
  database: Database,
  tenantId: string,
  paging: Paging,
  search: Search,
): Promise<{ seqs: number[]; next?: number }> {
  const { after, limit, order } = paging;
  const deadline = performance.now() + timeBudget;
  const span = await database.tenant(tenantId, (db) => spanOf(db, paging));
  const beyond = (seq: number): Span =>
    order === 'asc'
      ? { first: Math.max(span.first, seq + 1), last: span.last }
      : { first: span.first, last: Math.min(span.last, seq - 1) };

  const seqs: number[] = [];
  let rest = after === undefined ? span : beyond(after);
  for (let width = 2 * limit; sizeOf(rest) > 0; width = Math.min(width * 8, widestWindow)) {
    const edge = await database.tenant(tenantId, async (db) => {
      const next = await nextWindow(db, search, rest, width, order);
      for (const { seq } of await search.find(db, next.window, limit + 1 - seqs.length)) seqs.push(seq);
      return next.edge;
    });
    if (seqs.length > limit) return { seqs: seqs.slice(0, limit), next: seqs[limit - 1] };
    rest = beyond(edge);
    if (sizeOf(rest) > 0 && performance.now() > deadline) return { seqs, next: edge };
  }
  return { seqs };
}
