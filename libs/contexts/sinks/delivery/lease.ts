/**
 * One worker's right to deliver to a sink. The queue alone cannot keep two apart, since Redis may be wiped while one is
 * running. Every write checks the lease, so a worker that was taken for dead cannot move the cursor.
 */
import { sql, type Updateable, type UpdateObject } from 'kysely';
import type { Read } from '#compliance';
import type { SinkFailureCause, SinkKind } from '#contract';
import { newId, type Db, type Tables } from '#platform';
import type { Rejection, SinkError } from '../destinations/destination.js';
import { isDue, selectPositions } from './cursors.js';

/** Seconds. */
const leaseLength = 10;
const renewEvery = 3;
const limitRememberedFor = 3600;
const backoff = { shortest: 1, longest: 60, longestAskedFor: 900 };

/** What a change of the cursor depends on. `now` is by the database's clock. */
interface Held {
  readonly now: Date;
  readonly interrupted: boolean;
  readonly failing_since: Date | null;
}

const after = (now: Date, seconds: number) => new Date(now.getTime() + seconds * 1000);

/** A quarter of the outage so far, so that a short one costs little delay and a long one few requests. */
function retryDelay({ now, failing_since }: Held, askedFor: number): number {
  const outage = (now.getTime() - (failing_since ?? now).getTime()) / 1000;
  return Math.max(backoff.shortest, Math.min(askedFor, backoff.longestAskedFor), Math.min(backoff.longest, outage / 4));
}

const release = ({ now, interrupted }: Held, pauseSeconds: number) => ({
  lease: null,
  leased_until: null,
  due_at: after(now, interrupted ? 0 : pauseSeconds),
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
    const renew = () =>
      this.run((db) => this.update(db, ({ now }) => ({ leased_until: after(now, leaseLength) }))).catch(stop);
    const renewals = setInterval(() => void renew(), renewEvery * 1000);
    stopping.addEventListener('abort', stop);
    try {
      if (!stopping.aborted) await work(position);
    } finally {
      clearInterval(renewals);
      stopping.removeEventListener('abort', stop);
      if (this.isHeld) await this.run((db) => this.update(db, (held) => release(held, 0)));
    }
  }

  /** Moves the cursor. With `pauseSeconds` it also gives the lease back. Returns whether the turn may go on. */
  async advance({ through, sent, caughtUp, rejection, maxBytes }: Progress, pauseSeconds?: number): Promise<boolean> {
    const changes = (held: Held) => ({
      delivered_seq: through,
      retry_through: null,
      failing_since: null,
      cause: null,
      ...(sent && { delivered_at: held.now }),
      ...(caughtUp && { warned_at: null }),
      ...(rejection && { rejected: sql<number>`rejected + ${rejection.count}` }),
      ...(maxBytes !== undefined && { max_bytes: maxBytes, max_bytes_until: after(held.now, limitRememberedFor) }),
      ...(pauseSeconds !== undefined && release(held, pauseSeconds)),
    });
    const row = await this.run((db) => this.update(db, changes, rejection && { rejection: rejection.message }));
    this.isHeld = row !== undefined && pauseSeconds === undefined;
    return this.isHeld && !row?.interrupted;
  }

  /** Records a failure, and gives the lease back until the retry. */
  async fail({ kind, message, details }: SinkError, retryThrough: number | null): Promise<void> {
    const changes = (held: Held) => ({
      retry_through: retryThrough,
      failing_since: held.failing_since ?? held.now,
      cause: kind,
      ...release(held, retryDelay(held, details.retryAfter ?? 0)),
    });
    await this.run((db) => this.update(db, changes, { failure: message }));
    this.isHeld = false;
  }

  private async take(db: Db): Promise<Position | undefined> {
    // The lock makes a second worker wait, and then find the lease taken.
    await db.selectFrom('sink_cursors').select('lease').where('sink_id', '=', this.sinkId).forUpdate().execute();
    const position = await selectPositions(db)
      .select(['kind', 'delivered_seq', 'head_seq', 'retry_through', 'cause'])
      .select(sql<number | null>`case when max_bytes_until > now() then max_bytes end`.as('max_bytes'))
      .where('sink_id', '=', this.sinkId)
      .where(isDue)
      .executeTakeFirst();
    if (position)
      await db
        .updateTable('sink_cursors')
        .set({ lease: this.id, leased_until: sql`now() + make_interval(secs => ${leaseLength})`, interrupted: false })
        .where('sink_id', '=', this.sinkId)
        .execute();
    return position;
  }

  /** Reads before it writes, since Citus takes no update that mixes the row's columns with the clock. */
  private async update(
    db: Db,
    changes: (held: Held) => UpdateObject<Tables, 'sink_cursors'>,
    said?: Updateable<Tables['sink_errors']>,
  ): Promise<Held | undefined> {
    const held = await db
      .selectFrom('sink_cursors')
      .select(['interrupted', 'failing_since', sql<Date>`now()`.as('now')])
      .where('sink_id', '=', this.sinkId)
      .where('lease', '=', this.id)
      .forUpdate()
      .executeTakeFirst();
    if (!held) {
      this.lost.abort();
      return undefined;
    }
    await db.updateTable('sink_cursors').set(changes(held)).where('sink_id', '=', this.sinkId).execute();
    if (said) await db.updateTable('sink_errors').set(said).where('sink_id', '=', this.sinkId).execute();
    return held;
  }
}
