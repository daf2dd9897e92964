/** Retention erases nothing that a sink has not taken until a warning has stood for a day. */
import { Injectable } from '@nestjs/common';
import { countUntakenDue, day, oldestUntaken, retentionDays, RetentionForecast, type Followers } from '#compliance';
import type { SinkBehind } from '#contract';
import { Database, EventLog, readHead, systemActor, type Db, type LogTransaction } from '#platform';
import { Telemetry } from '#telemetry';
import { retentionWarned } from './events.js';

const notice = day;

const findCursors = (db: Db) =>
  db
    .selectFrom('sinks')
    .innerJoin('sink_cursors', 'sink_id', 'id')
    .select(['id', 'name', 'delivered_seq', 'warned_at'])
    .orderBy('created_at')
    .execute();

type Cursor = Awaited<ReturnType<typeof findCursors>>[number];

@Injectable()
export class RetentionWarnings implements Followers {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly forecast: RetentionForecast,
    private readonly telemetry: Telemetry,
  ) {}

  /** The run that erases the first decision that the sink has not taken, once that is near enough for a warning. */
  async erasesAt(db: Db, { delivered_seq, warned_at }: Cursor, days: number | null): Promise<Date | undefined> {
    if (days === null) return undefined;
    const oldest = await oldestUntaken(db, delivered_seq);
    return oldest && this.erasingRun(oldest.at, days, warned_at, (await readHead(db)).now.getTime());
  }

  private erasingRun(decidedAt: Date, days: number, warnedAt: Date | null, now: number): Date | undefined {
    const due = decidedAt.getTime() + days * day;
    // Under a retention of one day, a whole day ahead would include a sink that is a second behind.
    if (due - now > Math.min(notice, (days * day) / 2)) return undefined;
    const warning = warnedAt ?? this.forecast.runAfter(now);
    return this.forecast.runAfter(Math.max(now, due, warning.getTime() + notice));
  }

  async behind(db: Db, days: number): Promise<SinkBehind[]> {
    const sinks: SinkBehind[] = [];
    for (const cursor of await findCursors(db)) {
      const erasesAt = await this.erasesAt(db, cursor, days);
      if (!erasesAt) continue;
      const due = await countUntakenDue(db, cursor.delivered_seq, days);
      sinks.push({ id: cursor.id, name: cursor.name, due, erases_at: erasesAt.toISOString() });
    }
    return sinks;
  }

  async warn(tenantId: string): Promise<number> {
    // Most tenants have no sink or no retention, and their logs need no lock.
    const needsReview = async (db: Db) => {
      const [days, cursors] = [await retentionDays(db), await findCursors(db)];
      return cursors.some(({ warned_at }) => days !== null || warned_at !== null);
    };
    if (!(await this.database.tenant(tenantId, needsReview))) return Infinity;
    const { keptFrom, warnings } = await this.log.transact(tenantId, (tx) => this.review(tx));
    for (const { sink_id, erases_at } of warnings)
      this.telemetry.logger.warn(
        { tenant: tenantId, sink: sink_id, erases_at },
        'retention is going to erase decisions that a sink has not taken',
      );
    return keptFrom;
  }

  private async review(tx: LogTransaction) {
    const { db } = tx;
    const [days, now] = [await retentionDays(db), await tx.now()];
    const warnings = [];
    let keptFrom = Infinity;
    for (const { id, delivered_seq, warned_at } of await findCursors(db)) {
      const oldest = await oldestUntaken(db, delivered_seq);
      const erasesAt = oldest && days !== null && this.erasingRun(oldest.at, days, warned_at ?? now, now.getTime());
      const update = db.updateTable('sink_cursors').where('sink_id', '=', id);
      if (erasesAt && !warned_at) {
        warnings.push({ sink_id: id, delivered_seq, erases_at: erasesAt.toISOString() });
        await update.set({ warned_at: now }).execute();
      }
      if (!erasesAt && warned_at) await update.set({ warned_at: null }).execute();
      const noticeIsOver = erasesAt && warned_at && warned_at.getTime() + notice <= now.getTime();
      if (!noticeIsOver) keptFrom = Math.min(keptFrom, oldest?.seq ?? Infinity);
    }
    await tx.append(systemActor, ...warnings.map((warning) => retentionWarned(warning)));
    return { keptFrom, warnings };
  }
}
