/** What retention is going to erase and withdraw, and when, from the conditions that the sweep itself uses. */
import { Injectable } from '@nestjs/common';
import type { Retention } from '#contract';
import { Settings } from '#settings';
import { firstSeqAt, nextRoundAfter, type Db } from '#platform';
import { oldestHeld } from '../exports/exported-decisions.js';
import { withdrawnWith, type ExportRow } from '../exports/repository.js';
import { countDue, countSpared, cutoffOf, day, firstSeqFrom, isDueBefore, retentionDays } from './due.js';

/** What follows the log from a cursor, and would miss what is erased ahead of it. Sinks, a later context, supply it. */
export interface Followers {
  /** Those that a retention of so many days has overtaken, or soon will. */
  behind(db: Db, days: number): Promise<Retention['sinks_behind']>;
  /** Records the warnings that are due. Returns the `seq` from which this run must erase nothing, or Infinity. */
  warn(tenantId: string): Promise<number>;
}

@Injectable()
export class RetentionForecast {
  followers: Followers | undefined;

  constructor(private readonly settings: Settings) {}

  /** Under the tenant's setting, or under one that is `supposed`. */
  async read(db: Db, supposed?: number): Promise<Retention> {
    const days = await retentionDays(db);
    const applied = supposed ?? days;
    const cutoff = await cutoffOf(db, applied);
    const kept = await firstSeqFrom(db, cutoff);
    const oldest = await db.selectFrom('decisions').select('at').orderBy('seq').limit(1).executeTakeFirst();
    return {
      days,
      due: await countDue(db, kept),
      oldest_decision_at: oldest?.at.toISOString() ?? null,
      cutoff: cutoff?.toISOString() ?? null,
      next_run_at: cutoff && this.runAfter(Date.now()).toISOString(),
      spared: await countSpared(db, kept),
      withdraws: await withdrawnWith(db, isDueBefore(kept), null),
      sinks_behind: (applied !== null && (await this.followers?.behind(db, applied))) || [],
    };
  }

  /** By id, the run that will withdraw each of these exports, for those that have not expired by then. */
  async withdrawals(db: Db, exports: readonly ExportRow[]): Promise<Map<string, Date>> {
    const runs = new Map<string, Date>();
    const days = await retentionDays(db);
    if (days === null) return runs;
    for (const { id, status, expires_at } of exports) {
      if (status !== 'done' || !expires_at) continue;
      const keptAtExpiry = await firstSeqAt(db, new Date(expires_at.getTime() - days * day));
      const { oldest } = await db
        .selectFrom('exports')
        .select(oldestHeld(isDueBefore(keptAtExpiry)).as('oldest'))
        .where('id', '=', id)
        .executeTakeFirstOrThrow();
      const run = oldest && this.runAfter(Math.max(oldest.getTime() + days * day, Date.now()));
      if (run && run < expires_at) runs.set(id, run);
    }
    return runs;
  }

  runAfter(time: number): Date {
    return nextRoundAfter(time, this.settings.scheduleInterval);
  }
}
