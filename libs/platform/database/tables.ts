/** The platform's tables as Kysely sees them. `tenant_id` fills itself in, and row-level security filters on it. */
import type { ColumnType, Generated } from 'kysely';
import type { Actor } from '#contract';
import type { Position } from '../event-log/event.js';

export interface Owned {
  tenant_id: Generated<string>;
}

/** Written as an RFC 3339 string or a date, read as a date. */
export type Timestamp = ColumnType<Date, Date | string, Date | string>;

/** Written as JSON text, read parsed. */
export type Json<T> = ColumnType<T, string, string>;

/** Each context adds its own, in its `tables.ts`. */
export interface Tables {
  heads: {
    tenant_id: string;
    seq: Generated<number>;
    hash: Generated<string>;
    at: Generated<Date>;
    policy_epoch: Generated<string>;
    format: Generated<number>;
    /** For a retry that appends nothing, and so has no event of its own to mark. */
    last_restriction: ColumnType<Position | null, never, string>;
    /** Kept up for running replicas of the first release. */
    epoch: Generated<number>;
  };
  events: Owned & {
    seq: number;
    id: string;
    at: Date;
    version: number;
    type: string;
    stream: string | null;
    actor: Actor;
    data: unknown;
    salt: string | null;
    digest: string;
    prev_hash: string;
    hash: string;
  };
  idempotency_keys: Owned & { key: string; fingerprint: string; seq: number };
  owed_jobs: Owned & {
    name: string;
    subject: string;
    due_at: Timestamp;
    progress: Generated<number>;
    traceparent: string | null;
  };
  root_key: { value: string; wrapped: boolean; later: Json<LaterKey[]> };
}

/** A root key that a rotation added. It is read with from the start, and written with only from `started_at`. */
export interface LaterKey {
  readonly id: string;
  readonly value: string;
  readonly started_at: string | null;
}

/** What the SQL function `name_hash` gives. It does not fit a JavaScript number, so it is only compared, in SQL. */
export type NameHash = ColumnType<never>;
