/** A page of the events that a filter finds. It costs about the same however long the log is. */
import type { LogEvent, Page, PageQuery, TimeRange } from '#contract';
import type { Database, Db, Order, Span } from '#platform';
import { readBatch } from './batches.js';
import { sizeOf, spanOf } from './span.js';

type Paging = PageQuery & TimeRange & { order: Order };

/** Gives the first `count` matches in a window, in the page's order. */
export type Finder = (db: Db, window: Span, count: number) => Promise<{ seq: number }[]>;

const widestWindow = 20_000;

/** Milliseconds after which a search for something rare answers with what it has, and a cursor. */
const timeBudget = 2000;

export async function pageOfEvents(
  database: Database,
  tenantId: string,
  paging: Paging,
  find: Finder,
): Promise<Page<LogEvent>> {
  const { seqs, next } = await findSeqs(database, tenantId, paging, find);
  const { events, filledAt } = await database.tenant(tenantId, (db) => readBatch(db, { seq: seqs }, paging.order));
  const cursor = filledAt === seqs.at(-1) ? next : (filledAt ?? next);
  return { items: events, next: cursor === undefined ? null : String(cursor) };
}

/** Looks through ever wider windows, each in a transaction of its own, so that no plan can read the whole log. */
export async function findSeqs(
  database: Database,
  tenantId: string,
  paging: Paging,
  find: Finder,
): Promise<{ seqs: number[]; next?: number }> {
  const { after, limit } = paging;
  const forward = paging.order === 'asc';
  const deadline = performance.now() + timeBudget;
  const span = await database.tenant(tenantId, (db) => spanOf(db, paging));
  const beyond = (seq: number): Span =>
    forward
      ? { first: Math.max(span.first, seq + 1), last: span.last }
      : { first: span.first, last: Math.min(span.last, seq - 1) };

  const seqs: number[] = [];
  let rest = after === undefined ? span : beyond(after);
  for (let width = 2 * limit; sizeOf(rest) > 0; width = Math.min(width * 8, widestWindow)) {
    const window = forward
      ? { first: rest.first, last: Math.min(rest.last, rest.first + width - 1) }
      : { first: Math.max(rest.first, rest.last - width + 1), last: rest.last };
    const found = await database.tenant(tenantId, (db) => find(db, window, limit + 1 - seqs.length));
    seqs.push(...found.map(({ seq }) => seq));
    if (seqs.length > limit) return { seqs: seqs.slice(0, limit), next: seqs[limit - 1] };
    const edge = forward ? window.last : window.first;
    rest = beyond(edge);
    if (sizeOf(rest) > 0 && performance.now() > deadline) return { seqs, next: edge };
  }
  return { seqs };
}
