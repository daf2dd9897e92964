/** Where long polls wait, holding no database connection: woken through pub/sub, or by one shared query if that is lost. */
import { Injectable } from '@nestjs/common';
import { Refusal } from '#contract';
import { Database, EventLog, findDoneOrDue, PubSub } from '#platform';
import { Telemetry } from '#telemetry';
import { approvalSettled } from './events.js';
import { FairShare } from './tenant-slots.js';
import { expiryJob } from './projection.js';

const topic = 'approval-settled';
const lookEvery = 500;
const capacity = 20_000;

interface Waiter {
  readonly tenantId: string;
  /** Ends the wait, and gives up its place. */
  leave(): void;
}

export interface Wait {
  /** Resolves when the approval may have changed, the time is up, or its place is needed. */
  readonly over: Promise<void>;
  leave(): void;
}

@Injectable()
export class LongPolls {
  private readonly waiters = new Map<string, Set<Waiter>>();
  private readonly places = new FairShare<Waiter>(capacity);
  private lookScheduled = false;
  private closed = false;

  constructor(
    private readonly database: Database,
    log: EventLog,
    pubSub: PubSub,
    { meter }: Telemetry,
  ) {
    meter
      .createObservableGauge('gatehouse.long_polls', { description: 'Long polls that wait on this replica.' })
      .addCallback((result) => result.observe(this.places.size));
    log.listen((_, event) => approvalSettled.is(event) && pubSub.publish(topic, event.data.approval_id));
    pubSub.subscribe(topic, (id) => this.wake(id));
  }

  /** Enter before reading the approval, so that an answer between the two is not missed. */
  enter(tenantId: string, id: string, seconds: number, hangUp?: AbortSignal): Wait {
    if (!this.places.makeRoom(tenantId, (waiter) => waiter.leave()))
      throw new Refusal('unavailable', 'Too many long polls are waiting on this replica.', { retry_after: 1 });
    let end = () => {};
    const over = new Promise<void>((resolve) => (end = resolve));
    const leave = () => {
      clearTimeout(timeout);
      this.places.delete(tenantId, waiter);
      if (others.delete(waiter) && others.size === 0) this.waiters.delete(id);
      end();
    };
    const timeout = setTimeout(leave, this.closed || hangUp?.aborted ? 0 : seconds * 1000);
    const waiter = { tenantId, leave };
    const others = this.waiters.get(id) ?? new Set();
    this.waiters.set(id, others.add(waiter));
    this.places.add(tenantId, waiter);
    hangUp?.addEventListener('abort', leave);
    this.scheduleLook();
    return { over, leave };
  }

  /** Sends everybody away with what is known now, to ask again at another replica. */
  close(): void {
    this.closed = true;
    for (const id of this.waiters.keys()) this.wake(id);
  }

  private wake(id: string, tenantId?: string): void {
    for (const waiter of this.waiters.get(id) ?? [])
      if (waiter.tenantId === (tenantId ?? waiter.tenantId)) waiter.leave();
  }

  private scheduleLook(): void {
    if (this.lookScheduled) return;
    this.lookScheduled = true;
    setTimeout(() => {
      void this.look().finally(() => {
        this.lookScheduled = false;
        if (this.waiters.size > 0) this.scheduleLook();
      });
    }, lookEvery).unref();
  }

  /** An approval is pending just as long as it is owed an expiry that is not yet due, and owed jobs can be read across tenants. */
  private async look(): Promise<void> {
    const awaited = [...this.waiters].flatMap(([id, waiters]) =>
      [...new Set([...waiters].map(({ tenantId }) => tenantId))].map((tenant) => ({ tenantId: tenant, subject: id })),
    );
    if (awaited.length === 0) return;
    // While the database is away the polls simply wait on.
    const ended = await this.database.directory((db) => findDoneOrDue(db, expiryJob, awaited)).catch(() => []);
    for (const { tenantId, subject } of ended) this.wake(subject, tenantId);
  }
}
