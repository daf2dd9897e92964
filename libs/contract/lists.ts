/** The shapes that every list and time in the API shares. */
import { z } from 'zod';

export const Time = z.iso.datetime({ offset: true });

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next: z.string().nullable().describe('Pass it as `after` for the next page.') });

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export const PageQuery = z.strictObject({
  after: z.coerce.number().int().min(0).optional().describe('The `next` of the page before.'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
export type PageQuery = z.infer<typeof PageQuery>;

/** What a client passes for a query: any of its fields, and a cursor as it came. */
export type QueryOf<Query> = { [Name in keyof Query]?: Name extends 'after' ? string | number : Query[Name] };

/** Makes a page from up to `limit + 1` rows in the order of their `seq`. */
export function toPage<Row extends { seq: number }, Item>(
  rows: Row[],
  limit: number,
  item: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(item), next: last ? String(last.seq) : null };
}
