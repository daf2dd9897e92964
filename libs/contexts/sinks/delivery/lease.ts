/**
 * One worker's right to deliver to a sink. The queue alone cannot keep two apart, since Redis may be wiped while one is
 * running. Every write checks the lease, so a worker that was taken for dead cannot move the cursor.
 */
import { sql, type Updateable, type UpdateObject } from 'kysely';
import type { Read } from '#compliance';
import type { SinkFailureCause, SinkKind } from '#contract';
import { newId, type Db, type Tables } from '#platform';
import type { Rejection, SinkError } from '../destinations/destination.js';
import { isDue } from './cursors.js';

/** Seconds. */
const leaseLength = 10;
const renewEvery = 3;
const limitRememberedFor = 3600;
const backoff = { shortest: 1, longest: 60, longestAskedFor: 900 };

const inSeconds = (seconds: unknown) => sql<Date>`now() + make_interval(secs => ${seconds})`;

/** A quarter of the outage so far, so that a short one costs little delay and a long one few requests. */
const retryDelay = (askedFor: number) =>
  sql`greatest(${backoff.shortest}::float8, ${Math.min(askedFor, backoff.longestAskedFor)}::float8,
    least(${backoff.longest}::float8, extract(epoch from now() - coalesce(failing_since, now()))::float8 / 4))`;

const release = (pauseSeconds: unknown) => ({
  lease: null,
  leased_until: null,
  due_at: sql<Date>`case when interrupted then now() else ${inSeconds(pauseSeconds)} end`,
});

export interface Position {
  readonly kind: SinkKind;
  readonly delivered_seq: number;
  readonly head_seq: number;
  readonly retry_through: number | null;
  readonly max_bytes: number | null;
  readonly cause: SinkFailureCause | null;
}

export interface Progress {
  readonly through: number;
  /** False if none of the events gave a record. */
  readonly sent: boolean;
  readonly caughtUp: boolean;
  readonly rejection?: Rejection;
  /** A limit that a 413 has just shown. */
  readonly maxBytes?: number;
}

export class Lease {
  private readonly id = newId();
  private readonly lost = new AbortController();
  /** Aborted once this worker must stop sending. */
  readonly signal = this.lost.signal;
  private isHeld = false;

  constructor(
    private readonly run: Read,
    private readonly sinkId: string,
  ) {}

  /** Runs `work` if the sink is due and no other worker has it. The lease is renewed meanwhile, and given back at the end. */
  async hold(stopping: AbortSignal, work: (position: Position) => Promise<void>): Promise<void> {
    const position = await this.run((db) => this.take(db));
    if (!position) return;
    this.isHeld = true;
    const stop = () => this.lost.abort();
    const renew = () => this.run((db) => this.update(db, { leased_until: inSeconds(leaseLength) })).catch(stop);
    const renewals = setInterval(() => void renew(), renewEvery * 1000);
    stopping.addEventListener('abort', stop);
    try {
      if (!stopping.aborted) await work(position);
    } finally {
      clearInterval(renewals);
      stopping.removeEventListener('abort', stop);
      if (this.isHeld) await this.run((db) => this.update(db, release(0)));
    }
  }

  /** Moves the cursor. With `pauseSeconds` it also gives the lease back. Returns whether the turn may go on. */
  async advance({ through, sent, caughtUp, rejection, maxBytes }: Progress, pauseSeconds?: number): Promise<boolean> {
    const changes = {
      delivered_seq: through,
      retry_through: null,
      failing_since: null,
      cause: null,
      ...(sent && { delivered_at: sql<Date>`now()` }),
      ...(caughtUp && { warned_at: null }),
      ...(rejection && { rejected: sql<number>`rejected + ${rejection.count}` }),
      ...(maxBytes !== undefined && { max_bytes: maxBytes, max_bytes_until: inSeconds(limitRememberedFor) }),
      ...(pauseSeconds !== undefined && release(pauseSeconds)),
    };
    const row = await this.run((db) => this.update(db, changes, rejection && { rejection: rejection.message }));
    this.isHeld = row !== undefined && pauseSeconds === undefined;
    return this.isHeld && !row?.interrupted;
  }

  /** Records a failure, and gives the lease back until the retry. */
  async fail({ kind, message, details }: SinkError, retryThrough: number | null): Promise<void> {
    const changes = {
      retry_through: retryThrough,
      failing_since: sql<Date>`coalesce(failing_since, now())`,
      cause: kind,
      ...release(retryDelay(details.retryAfter ?? 0)),
    };
    await this.run((db) => this.update(db, changes, { failure: message }));
    this.isHeld = false;
  }

  private async take(db: Db): Promise<Position | undefined> {
    // The lock makes a second worker wait, and then find the lease taken.
    await db.selectFrom('sink_cursors').select('lease').where('sink_id', '=', this.sinkId).forUpdate().execute();
    const position = await db
      .selectFrom('sink_positions')
      .select(['kind', 'delivered_seq', 'head_seq', 'retry_through', 'cause'])
      .select(sql<number | null>`case when max_bytes_until > now() then max_bytes end`.as('max_bytes'))
      .where('sink_id', '=', this.sinkId)
      .where(isDue)
      .executeTakeFirst();
    if (position)
      await db
        .updateTable('sink_cursors')
        .set({ lease: this.id, leased_until: inSeconds(leaseLength), interrupted: false })
        .where('sink_id', '=', this.sinkId)
        .execute();
    return position;
  }

  private async update(
    db: Db,
    changes: UpdateObject<Tables, 'sink_cursors'>,
    said?: Updateable<Tables['sink_errors']>,
  ) {
    const row = await db
      .updateTable('sink_cursors')
      .set(changes)
      .where('sink_id', '=', this.sinkId)
      .where('lease', '=', this.id)
      .returning('interrupted')
      .executeTakeFirst();
    if (!row) this.lost.abort();
    else if (said) await db.updateTable('sink_errors').set(said).where('sink_id', '=', this.sinkId).execute();
    return row;
  }
}
