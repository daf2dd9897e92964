/** Follows a chain one event at a time. The workers' checks and `gatehouse verify` both go through it. */
import { z } from 'zod';
import type { ChainBreak, LogEvent } from '#contract';
import { canonicalJson, digestOf, hashOf } from '#platform/hash';
import { addToRuns, firstUncovered, type Run } from './ranges.js';

const ErasureEvent = z.object({
  type: z.literal('erasure.recorded'),
  data: z.object({ ranges: z.array(z.tuple([z.int(), z.int()])) }),
});

export const eventsFrom = (first: number, last: number): string =>
  first === last ? `Event ${first} is` : `Events ${first} to ${last} are`;

export const changed = (seq: number, how: string): ChainBreak => ({
  kind: 'changed',
  seq,
  message: `Event ${seq} was changed: ${how}.`,
});

export const added = (seq: number, where: string): ChainBreak => ({
  kind: 'added',
  seq,
  message: `An event numbered ${seq} was added ${where}.`,
});

export const cutOff = (first: number, last: number): ChainBreak => ({
  kind: 'cut_off',
  seq: first,
  message: `The end is cut off. ${eventsFrom(first, last)} missing.`,
});

/** What is wrong with an event taken by itself. */
export function flawOf(event: LogEvent): string | undefined {
  try {
    if (hashOf(event) !== event.hash) return 'it does not match its hash';
    const sound =
      event.salt === null
        ? event.data === null
        : /^[0-9a-f]{32}$/.test(event.salt) && digestOf(event.salt, canonicalJson(event.data)) === event.digest;
    return sound ? undefined : 'its data does not match its digest';
  } catch {
    return 'it has no canonical form';
  }
}

export class ChainWalk {
  erased = 0;
  private readonly erasedRuns: Run[] = [];
  private readonly erasures: Run[] = [];
  private readonly signed = new Map<number, string>();
  /** The last event whose hash a signature confirmed. */
  private vouched: number;

  /** `next` is the `seq` that is due, and `hash` that of the event before it, if known. */
  constructor(
    public next: number,
    public hash?: string,
  ) {
    this.vouched = next - 1;
  }

  /** Holds the walk to a hash that has been signed. */
  expect({ seq, hash }: { seq: number; hash: string }): void {
    this.signed.set(seq, hash);
  }

  /** Takes note of what an erasure covers; any other event is passed over. */
  account(event: LogEvent): void {
    if (event.type !== ErasureEvent.shape.type.value) return;
    for (const range of ErasureEvent.safeParse(event).data?.data.ranges ?? []) this.erasures.push(range);
  }

  /** Moves on, unless the event breaks the chain. */
  step(event: LogEvent): ChainBreak | undefined {
    const found = this.breakAt(event);
    if (found) return found;
    if (this.signed.delete(event.seq)) this.vouched = event.seq;
    if (event.salt === null) {
      addToRuns(this.erasedRuns, event.seq);
      this.erased++;
    }
    this.next++;
    this.hash = event.hash;
    return undefined;
  }

  /** To be asked at the end, since an erasure comes after what it erases. */
  unaccounted(): ChainBreak | undefined {
    const seq = firstUncovered(this.erasedRuns, this.erasures);
    return seq === undefined
      ? undefined
      : { kind: 'erased', seq, message: `Event ${seq} has lost its data, and no erasure accounts for that.` };
  }

  private breakAt(event: LogEvent): ChainBreak | undefined {
    const { next } = this;
    const linked = event.prev_hash === this.hash;
    if (event.seq !== next && linked) return changed(next, `it is now numbered ${event.seq}`);
    if (event.seq > next)
      return {
        kind: 'removed',
        seq: next,
        message: `${eventsFrom(next, event.seq - 1)} missing: removed from before event ${event.seq}.`,
      };
    if (event.seq < next) return added(event.seq, `before event ${next}`);
    const flaw = flawOf(event);
    if (flaw) return changed(next, flaw);
    if (!linked && this.hash !== undefined) {
      return this.vouched === next - 1
        ? changed(next, 'it does not follow from the event before')
        : changed(next - 1, 'the event after it names another hash');
    }
    if ((this.signed.get(next) ?? event.hash) === event.hash) return undefined;
    const first = this.vouched + 1;
    if (first === next) return changed(next, 'its hash is not the one that was signed');
    return {
      kind: 'changed',
      seq: first,
      message: `One of the events ${first} to ${next} was changed, and those after it hashed again: the chain is not the one that was signed.`,
    };
  }
}
