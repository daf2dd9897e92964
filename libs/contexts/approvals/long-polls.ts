/** Long polls hold no database connection. They are woken through pub/sub, or by one shared query if that is lost. */
import { Injectable } from '@nestjs/common';
import { Refusal } from '#contract';
import { Database, EventLog, findDoneOrDue, PubSub } from '#platform';
import { Telemetry } from '#telemetry';
import { approvalSettled } from './events.js';
import { TenantSlots } from './tenant-slots.js';
import { expiryJob } from './projection.js';

const topic = 'approval-settled';
const checkEvery = 500;
const capacity = 20_000;

interface Waiter {
  readonly tenantId: string;
  /** Ends the wait, and gives up its slot. */
  end(): void;
}

export interface Wait {
  /** Resolves when the approval may have changed, the time is up, or its slot is needed. */
  readonly over: Promise<void>;
  end(): void;
}

@Injectable()
export class LongPolls {
  private readonly waiters = new Map<string, Set<Waiter>>();
  private readonly slots = new TenantSlots<Waiter>(capacity);
  private checkScheduled = false;
  private closed = false;

  constructor(
    private readonly database: Database,
    log: EventLog,
    pubSub: PubSub,
    { meter }: Telemetry,
  ) {
    meter
      .createObservableUpDownCounter('gatehouse.long_polls', { description: 'Long polls that wait on this replica.' })
      .addCallback((result) => result.observe(this.slots.size));
    log.listen((_, event) => approvalSettled.is(event) && pubSub.publish(topic, event.data.approval_id));
    pubSub.subscribe(topic, (id) => this.wake(id));
  }

  /** Start before reading the approval, so that an answer between the two is not missed. */
  start(tenantId: string, id: string, seconds: number, hangUp?: AbortSignal): Wait {
    if (!this.slots.tryFreeSlot(tenantId, (waiter) => waiter.end()))
      throw new Refusal('unavailable', 'Too many long polls are waiting on this replica.', { retry_after: 1 });
    let resolveOver = () => {};
    const over = new Promise<void>((resolve) => (resolveOver = resolve));
    const end = () => {
      clearTimeout(timeout);
      this.slots.delete(tenantId, waiter);
      if (others.delete(waiter) && others.size === 0) this.waiters.delete(id);
      resolveOver();
    };
    const timeout = setTimeout(end, this.closed || hangUp?.aborted ? 0 : seconds * 1000);
    const waiter = { tenantId, end };
    const others = this.waiters.get(id) ?? new Set();
    this.waiters.set(id, others.add(waiter));
    this.slots.add(tenantId, waiter);
    hangUp?.addEventListener('abort', end);
    this.scheduleCheck();
    return { over, end };
  }

  /** Ends every wait, so that its caller gets what is known now and asks again at another replica. */
  close(): void {
    this.closed = true;
    for (const id of this.waiters.keys()) this.wake(id);
  }

  private wake(id: string, tenantId?: string): void {
    for (const waiter of this.waiters.get(id) ?? [])
      if (waiter.tenantId === (tenantId ?? waiter.tenantId)) waiter.end();
  }

  private scheduleCheck(): void {
    if (this.checkScheduled) return;
    this.checkScheduled = true;
    setTimeout(() => {
      void this.check().finally(() => {
        this.checkScheduled = false;
        if (this.waiters.size > 0) this.scheduleCheck();
      });
    }, checkEvery).unref();
  }

  /** An approval is pending while its expiry job is not yet due, and the outbox can be read across tenants. */
  private async check(): Promise<void> {
    const awaited = [...this.waiters].flatMap(([id, waiters]) =>
      [...new Set([...waiters].map(({ tenantId }) => tenantId))].map((tenant) => ({ tenantId: tenant, subject: id })),
    );
    if (awaited.length === 0) return;
    // While the database is away the polls simply wait on.
    const ended = await findDoneOrDue(this.database, expiryJob, awaited).catch(() => []);
    for (const { tenantId, subject } of ended) this.wake(subject, tenantId);
  }
}
