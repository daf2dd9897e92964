/** Reads a span that may be too long for one request. */
import type { Span } from '#platform';
import { partsOf } from '../log/span.js';

/** Gives `read` parts of `size` events, the newest first, for `timeBudget` milliseconds. Returns the first `seq` that was read. */
export async function readBackwards(
  span: Span,
  { size, timeBudget }: { size: number; timeBudget: number },
  read: (part: Span) => Promise<void>,
): Promise<number> {
  const deadline = performance.now() + timeBudget;
  let { first } = span;
  for (const part of [...partsOf(span, size)].reverse()) {
    await read(part);
    first = part.first;
    // The newest part may be a sliver, so at least one whole part is read.
    if (performance.now() >= deadline && span.last - first + 1 >= size) break;
  }
  return first;
}
