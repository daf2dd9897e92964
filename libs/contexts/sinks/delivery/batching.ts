/** Cuts a page of records into requests. */
import type { Batch } from '../destinations/destination.js';

/** With a separator after each record. */
export const bytesOf = ({ items }: Batch): number => items.reduce((sum, { bytes }) => sum + bytes + 1, 0);

/** As much of the page as fits, and at least one event's records. The cursor cannot stand inside an event. */
export function firstBatch(page: Batch, maxBytes: number): Batch {
  let total = 0;
  const overflow = page.items.find(({ bytes, seq }) => (total += bytes + 1) > maxBytes && seq !== page.items[0]?.seq);
  if (!overflow) return page;
  return { first: page.first, last: overflow.seq - 1, items: page.items.filter(({ seq }) => seq < overflow.seq) };
}

export const after = ({ last, items }: Batch, through: number): Batch => ({
  first: through + 1,
  last,
  items: items.filter(({ seq }) => seq > through),
});
