/** How each sink stands, as the API shows it. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { retentionDays } from '#compliance';
import type { Sink } from '#contract';
import { fromEvents, type Db } from '#platform';
import { noSuchSink } from './configs.js';
import { selectPositions } from './delivery/cursors.js';
import { RetentionWarnings } from './retention-warnings.js';

const age = sql`round(extract(epoch from now() - at), 1)`;
/** The age of the oldest event beyond the cursor. */
const lagSeconds = sql<number>`greatest(0, ${fromEvents({ seq: sql`delivered_seq + 1` }, age)})::float8`;

const timeOf = (time: Date | null | undefined) => time?.toISOString() ?? null;

@Injectable()
export class SinkStates {
  constructor(private readonly warnings: RetentionWarnings) {}

  /** With an id, only that one. */
  async find(db: Db, id?: string): Promise<Sink[]> {
    const rows = await selectPositions(db)
      .innerJoin('sinks', 'id', 'sink_cursors.sink_id')
      .leftJoin('sink_errors', 'sink_errors.sink_id', 'id')
      .selectAll('sink_cursors')
      .select(['head_seq', 'id', 'name', 'target', 'format', 'options', 'created_at', 'failure', 'rejection'])
      .select(lagSeconds.as('lag_seconds'))
      .where((eb) => eb.and({ id }))
      .orderBy('created_at')
      .execute();
    const days = await retentionDays(db);
    const sinks: Sink[] = [];
    for (const row of rows) {
      const { id, kind, name, target, format, options, paused, failing_since, delivered_seq, delivered_at } = row;
      sinks.push({
        id,
        kind,
        name,
        target,
        format,
        options,
        created_at: row.created_at.toISOString(),
        state: paused ? 'paused' : failing_since ? 'failing' : delivered_at ? 'working' : 'starting',
        delivered_seq,
        lag_events: row.head_seq - delivered_seq,
        lag_seconds: row.lag_seconds,
        last_success_at: timeOf(delivered_at),
        last_error: failing_since && row.failure,
        last_error_cause: row.cause,
        failing_since: timeOf(failing_since),
        next_attempt_at: failing_since && !paused ? timeOf(row.due_at) : null,
        rejected: row.rejected,
        last_rejection: row.rejection,
        retention_erases_at: timeOf(await this.warnings.erasesAt(db, row, days)),
      });
    }
    return sinks;
  }

  async require(db: Db, id: string): Promise<Sink> {
    const [sink] = await this.find(db, id);
    if (!sink) throw noSuchSink();
    return sink;
  }
}
