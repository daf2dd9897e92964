/** Has each server checked for lost events before it is used, and keeps up to date what the next check will need. */
import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Telemetry } from '#telemetry';
import { repeat } from '../concurrency/repeat.js';
import type { Database } from '../database/database.js';
import type { FailoverGate } from '../database/failover-gate.js';
import { Store } from '../store.js';
import { readState, saveState } from './database-state.js';
import { LossCheck } from './loss-check.js';
import { Marks } from './marks.js';

const interval = 1000;

@Injectable()
export class FailoverWatch implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly timers: NodeJS.Timeout[] = [];
  private lostAt: Date | null = null;
  private lastFailure: string | undefined;

  constructor(
    private readonly store: Store,
    private readonly check: LossCheck,
    private readonly marks: Marks,
    private readonly telemetry: Telemetry,
  ) {
    // Every process reports it, since the one that found the loss may not be scraped, or not before it counted.
    telemetry.meter
      .createObservableGauge('gatehouse.log.last_loss', {
        description: 'When a loss of events was last recorded, in seconds since 1970; 0 if never.',
        unit: 's',
      })
      .addCallback((result) => result.observe((this.lostAt?.getTime() ?? 0) / 1000));
  }

  async onApplicationBootstrap(): Promise<void> {
    const { failover } = this.store;
    if (!failover) return;
    const ungated = this.store.database.through(failover.ungated);
    failover.gate.require(() => this.runCheck(ungated));
    await this.poll(failover.gate).catch(() => {});
    // Requests and Redis' own probe report outages.
    const report = (error: unknown) => this.telemetry.logger.debug({ err: error }, 'could not watch for a failover');
    // Apart, so that marks reach Redis while Postgres hangs.
    for (const task of [() => this.poll(failover.gate), () => this.marks.save()])
      this.timers.push(repeat(interval, task, report));
  }

  async onApplicationShutdown(): Promise<void> {
    for (const timer of this.timers) clearInterval(timer);
    await this.marks.save().catch(() => {});
  }

  private async runCheck(ungated: Database): Promise<void> {
    try {
      await this.check.run(ungated);
      this.lastFailure = undefined;
    } catch (error) {
      if (this.lastFailure !== String(error))
        this.telemetry.logger.warn({ err: error }, 'the database is not used until it can be checked for lost events');
      this.lastFailure = String(error);
      throw error;
    }
  }

  /** It also takes an idle process to the new primary, where its marks are needed. */
  private async poll(gate: FailoverGate): Promise<void> {
    const { database, redis } = this.store;
    const state = await readState(database);
    this.lostAt = state.lost_at;
    // A pooler can change the server behind a connection.
    if (state.now.server !== this.marks.server) return gate.close();
    if (!this.check.isComplete && redis?.isUp) return this.check.run(database);
    await saveState(database, state, await this.marks.token());
  }
}
