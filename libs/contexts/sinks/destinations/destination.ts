/** What each kind of sink must be able to do. */
import { cutAt, type LogEvent, type SinkFailureCause } from '#contract';
import { maskText } from '#engine';
import type { Span } from '#platform';

export interface SinkId {
  readonly tenantId: string;
  readonly id: string;
}

export type Envelope = Pick<LogEvent, 'seq' | 'id' | 'type' | 'at' | 'hash'>;

/** One record, encoded for its destination. */
export interface Item extends Envelope {
  readonly text: string;
  readonly bytes: number;
}

/** The records of a span of the log. As OCSF, some events have none. */
export interface Batch extends Span {
  readonly items: readonly Item[];
}

/** Records that the receiver will not take, however often they are sent. */
export interface Rejection {
  readonly count: number;
  readonly message: string;
}

export interface Destination {
  /** Of one request's records. */
  readonly maxBytes: number;
  /** A record that is too large must not be sent without its data. */
  readonly wholeRecordsOnly?: boolean;
  /** The wait once it has caught up. */
  readonly pauseSeconds?: number;
  encode(json: string, event: Envelope): string;
  /** Resolves once the receiver has the batch, or throws a `SinkError`. */
  send(batch: Batch): Promise<Rejection | void>;
  test(): Promise<unknown>;
}

/** It leaves room for a request's wrapping under a limit of 1 MB, which is Splunk's and nginx's. */
export const usualMaxBytes = 990_000;

interface Details {
  readonly status?: number;
  /** Seconds. */
  readonly retryAfter?: number;
}

/** Its message is stored and shown, so it never holds a URL or a token. */
export class SinkError extends Error {
  constructor(
    message: string,
    readonly kind: SinkFailureCause,
    readonly details: Details = {},
  ) {
    super(cutAt(maskText(message), 400));
  }
}

export const joined = ({ items }: Batch, separator: string): string => items.map(({ text }) => text).join(separator);
