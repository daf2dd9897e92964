/** Where long polls wait, holding no database connection: woken by a signal, or by one query a tenant if that is lost. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Refusal } from '#contract';
import { Database, EventLog, Signals } from '#store';
import { approvalSettled } from './events.js';
import { isOverdue } from './repository.js';

const topic = 'approval-settled';
const lookEvery = 500;
const capacity = 20_000;

interface Waiter {
  readonly tenantId: string;
  wake(): void;
}

export interface Wait {
  /** Resolves when the approval may have changed, the time is up, or the process is shutting down. */
  readonly over: Promise<void>;
  leave(): void;
}

@Injectable()
export class WaitingRoom {
  private readonly waiters = new Map<string, Set<Waiter>>();
  private size = 0;
  private lookScheduled = false;
  private closed = false;

  constructor(
    private readonly database: Database,
    log: EventLog,
    signals: Signals,
  ) {
    log.listen((_, event) => approvalSettled.is(event) && signals.publish(topic, event.data.approval_id));
    signals.subscribe(topic, (id) => this.wake(id));
  }

  /** Enter before reading the approval, so that an answer between the two is not missed. */
  enter(tenantId: string, id: string, seconds: number): Wait {
    if (this.size >= capacity)
      throw new Refusal('unavailable', 'Too many long polls are waiting on this replica.', { retry_after: 1 });
    const waiter: Waiter = { tenantId, wake() {} };
    const over = new Promise<void>((resolve) => (waiter.wake = resolve));
    const timeout = setTimeout(() => waiter.wake(), this.closed ? 0 : seconds * 1000);
    const others = this.waiters.get(id) ?? new Set();
    this.waiters.set(id, others.add(waiter));
    this.size++;
    this.scheduleLook();
    return {
      over,
      leave: () => {
        clearTimeout(timeout);
        this.size--;
        if (others.delete(waiter) && others.size === 0) this.waiters.delete(id);
      },
    };
  }

  /** Sends everybody away with what is known now, to ask again at another replica. */
  close(): void {
    this.closed = true;
    for (const id of this.waiters.keys()) this.wake(id);
  }

  private wake(id: string): void {
    for (const waiter of this.waiters.get(id) ?? []) waiter.wake();
  }

  private scheduleLook(): void {
    if (this.lookScheduled) return;
    this.lookScheduled = true;
    setTimeout(() => {
      void this.look().finally(() => {
        this.lookScheduled = false;
        if (this.size > 0) this.scheduleLook();
      });
    }, lookEvery).unref();
  }

  private async look(): Promise<void> {
    const byTenant = new Map<string, Set<string>>();
    for (const [id, waiters] of this.waiters) {
      for (const { tenantId } of waiters) byTenant.set(tenantId, (byTenant.get(tenantId) ?? new Set<string>()).add(id));
    }
    for (const [tenantId, ids] of byTenant) {
      const changed = sql<boolean>`id = any(${[...ids]}::uuid[]) and (status <> 'pending' or ${isOverdue})`;
      // While the database is away the polls simply wait on.
      const rows = await this.database
        .tenant(tenantId, (db) => db.selectFrom('approvals').select('id').where(changed).execute())
        .catch(() => []);
      for (const { id } of rows) this.wake(id);
    }
  }
}
