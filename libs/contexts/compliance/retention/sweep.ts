/** Erases, on a schedule, the decisions that are past a tenant's retention. */
import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database, EventLog, Jobs, systemActor, type JobRun, type LogTransaction, type Span } from '#platform';
import { within } from '../log/span.js';
import { dueBefore, firstKept, retentionDays } from './due.js';
import { erase } from './erasures.js';
import { RetentionForecast } from './forecast.js';
import { firstTurn, nextTurn } from './pace.js';

/** The setting is read again under the lock: once it has been lengthened, nothing more goes by the old one. */
async function eraseDue(tx: LogTransaction, part: Span): Promise<void> {
  const kept = await firstKept(tx.db, await retentionDays(tx.db));
  const due = await dueBefore(tx.db, kept).select('seq').where(within(part)).execute();
  if (due.length > 0)
    await erase(
      tx,
      systemActor,
      due.map(({ seq }) => seq),
      { cause: 'retention' },
    );
}

@Injectable()
export class RetentionSweep {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly forecast: RetentionForecast,
    jobs: Jobs,
  ) {
    jobs.define({ name: 'apply-retention', scheduled: true, concurrency: 2, run: (job) => this.sweep(job) });
  }

  private async sweep({ tenantId, signal }: JobRun): Promise<void> {
    const byAge = await this.database.tenant(tenantId, async (db) => firstKept(db, await retentionDays(db)));
    const kept = Math.min(byAge, (await this.forecast.followers?.warn(tenantId)) ?? Infinity);
    for (let after = 0, turn = firstTurn; ;) {
      await setTimeout(turn.pause, undefined, { signal });
      const oldest = await this.database.tenant(
        tenantId,
        (db) => dueBefore(db, kept).select('seq').where('seq', '>', after).orderBy('seq').limit(1).executeTakeFirst(),
        'long',
      );
      if (!oldest) return;
      const part = { first: oldest.seq, last: Math.min(oldest.seq + turn.events, kept) - 1 };
      const lockedAt = await this.log.transact(tenantId, async (tx) => {
        const started = performance.now();
        await eraseDue(tx, part);
        return started;
      });
      turn = nextTurn(turn, performance.now() - lockedAt);
      after = part.last;
    }
  }
}
