/** The tables of sinks. */
import type { Generated } from 'kysely';
import type { SinkFailureCause, SinkFormat, SinkKind, SinkOptions } from '#contract';
import type { Json, Owned, Timestamp } from '#platform';

interface Cursor extends Owned {
  sink_id: string;
  kind: SinkKind;
  delivered_seq: number;
  delivered_at: Date | null;
  /** No turn starts before this. */
  due_at: Generated<Date>;
  paused: Generated<boolean>;
  /** An admin has changed the sink since the running turn began. */
  interrupted: Generated<boolean>;
  lease: string | null;
  leased_until: Date | null;
  failing_since: Date | null;
  cause: SinkFailureCause | null;
  /** The end of the batch that failed. A retry sends the same one, which keeps its id and costs little. */
  retry_through: number | null;
  /** The size that the receiver took after a 413, and how long that is remembered. */
  max_bytes: number | null;
  max_bytes_until: Date | null;
  rejected: Generated<number>;
  /** When retention warned about it. */
  warned_at: Date | null;
}

declare module '#platform' {
  interface Tables {
    sinks: Owned & {
      id: string;
      kind: SinkKind;
      name: string;
      target: string;
      format: SinkFormat;
      options: Json<SinkOptions>;
      created_at: Timestamp;
    };
    sink_secrets: Owned & { sink_id: string; sealed: string };
    sink_cursors: Cursor;
    sink_errors: Owned & { sink_id: string; failure: string | null; rejection: string | null };
  }
}
