/** Settling the approvals that nobody answered in time. */
import { Injectable } from '@nestjs/common';
import { EventLog, Jobs, systemActor, type LogTransaction } from '#platform';
import { Telemetry } from '#telemetry';
import { expired } from './approval.js';
import { expiryJob } from './projection.js';
import { findOverdue } from './repository.js';

/** Each turn holds the log's lock, so a large backlog is settled a part at a time. */
const perTurn = 100;

async function expireSome(tx: LogTransaction): Promise<number> {
  const overdue = await findOverdue(tx.db, perTurn);
  await tx.append(systemActor, ...overdue.map(({ id, fleet }) => expired(id, fleet)));
  return overdue.length;
}

@Injectable()
export class Expiry {
  private readonly running = new Map<string, Promise<void>>();

  constructor(
    private readonly log: EventLog,
    jobs: Jobs,
    { meter }: Telemetry,
  ) {
    // Each pending approval has an expiry job, so they can be counted without reading any tenant's approvals.
    meter
      .createObservableGauge('gatehouse.approvals.pending', { description: 'Approvals that wait for a person.' })
      .addCallback(async (result) => {
        const expiries = (await jobs.backlog()).find(({ name }) => name === expiryJob);
        if (expiries) result.observe(expiries.later);
      });
    jobs.define({ name: expiryJob, oneRunDoesAll: true, run: ({ tenantId }) => this.settleOverdue(tenantId) });
  }

  /** A reader calls this too, so that a time-out holds with no worker, and nobody is told of one that an answer then beats. */
  settleOverdue(tenantId: string): Promise<void> {
    let run = this.running.get(tenantId);
    if (!run) this.running.set(tenantId, (run = this.settleAll(tenantId).finally(() => this.running.delete(tenantId))));
    return run;
  }

  private async settleAll(tenantId: string): Promise<void> {
    while ((await this.log.transact(tenantId, expireSome)) === perTurn);
  }
}
