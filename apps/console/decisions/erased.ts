/** Says what erasures have taken from a span that is being reported on. */
import type { ErasedFromSpan } from '#client';
import { count, moment } from '../design/format.js';

/** Empty if nothing is missing. */
export const erasedNote = ({ until, on_request }: ErasedFromSpan): string =>
  [
    until && `Retention has erased decisions up to ${moment(until)}.`,
    on_request > 0 && `This span had ${count(on_request, 'decision')} erased on request.`,
  ]
    .filter(Boolean)
    .join(' ');
