/** An event before and after it is appended, and the three functions of an aggregate. */
import { randomFillSync } from 'node:crypto';
import { v7 } from 'uuid';
import type { Actor } from '#contract';

const entropy = Buffer.alloc(4096);
let used = entropy.length;

/** Takes sixteen random bytes, and says where they start. Drawing them in bulk is ten times cheaper. */
function draw(): number {
  if (used === entropy.length) {
    randomFillSync(entropy);
    used = 0;
  }
  return (used += 16) - 16;
}

export const randomHex = (): string => entropy.toString('hex', draw(), used);

/** Ordered by time, so that an index of ids grows at one end. */
export const newId = (): string => v7({ random: entropy.subarray(draw(), used) });

export const systemActor: Actor = { type: 'system', id: 'gatehouse', key_id: null, via: 'system' };

/**
 * What this version reads and writes. A release raises it when a running replica of the release before could misread its
 * events, keys or policies. The first release's is 1.
 */
export const storeFormat = 2;

export interface NewEvent<Data = unknown> {
  readonly id: string;
  readonly type: string;
  readonly version: number;
  readonly data: Data;
  readonly stream?: string;
  readonly changesEpoch?: boolean;
  readonly restricts?: boolean;
  readonly format?: number;
}

/** Its data is in the current version of its type, or null once it has been erased. */
export interface RecordedEvent<Data = unknown> {
  readonly seq: number;
  readonly id: string;
  readonly type: string;
  /** By the database's clock, in RFC 3339 with milliseconds. */
  readonly at: string;
  readonly actor: Actor;
  readonly data: Data;
  /** A stored event has one, and so cannot be passed off as this without `parseEvent`. */
  readonly version?: never;
}

export type Position = Pick<RecordedEvent, 'seq' | 'id' | 'type' | 'at'>;

export interface Decider<State, Command> {
  initialState(): State;
  evolve(state: State, event: RecordedEvent): State;
  /** Throws a `Refusal` for a command that cannot be carried out. */
  decide(command: Command, state: State): NewEvent[];
}
