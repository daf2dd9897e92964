/** The metrics of sinks. They are by kind, since anybody may scrape them; the worker's log names the tenant and the sink. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { SinkFailureCause, SinkKind } from '#contract';
import { Database, type Db } from '#platform';
import { Telemetry } from '#telemetry';
import { lagSeconds } from './cursors.js';

/** A paused sink counts only where retention has warned about it. */
const summarise = (db: Db) =>
  db
    .selectFrom('sink_positions')
    .select([
      'kind',
      'cause',
      sql<number>`count(*) filter (where not paused)`.as('active'),
      sql<number>`count(warned_at)`.as('warned'),
      sql<number>`coalesce(max(head_seq - delivered_seq) filter (where not paused), 0)`.as('events'),
      sql<number>`coalesce(max(${lagSeconds}) filter (where not paused), 0)`.as('seconds'),
    ])
    .groupBy(['kind', 'cause'])
    .execute();

type Group = Awaited<ReturnType<typeof summarise>>[number];

@Injectable()
export class SinkMetrics {
  private readonly records;
  private readonly rejected;

  constructor(database: Database, { meter }: Telemetry) {
    this.records = meter.createCounter('gatehouse.sink.records', { description: 'Records sent to sinks, by kind.' });
    this.rejected = meter.createCounter('gatehouse.sink.rejected', {
      description: 'Records that a receiver dropped, or took only without their data, by kind.',
    });
    // An alert on an increase misses a series that starts at 1.
    for (const kind of SinkKind.options) this.count(kind, { records: 0, rejected: 0 });

    const gauge = (name: string, description: string, unit?: string) =>
      meter.createObservableGauge(name, { description, unit });
    const seconds = gauge('gatehouse.sink.lag', 'The age of the oldest event that a sink has not taken, by kind.', 's');
    const events = gauge('gatehouse.sink.lag.events', 'Events that the sink furthest behind has not taken, by kind.');
    const failing = gauge('gatehouse.sinks.failing', 'Sinks whose last attempt failed, by kind and cause.');
    const warned = gauge('gatehouse.sinks.retention_warned', 'Sinks that retention has warned about, by kind.');
    const summary = new LRUCache<'all', Group[]>({
      max: 1,
      ttl: 1000,
      fetchMethod: () => database.directory(summarise),
    });

    meter.addBatchObservableCallback(
      async (result) => {
        const all = await summary.fetch('all').catch(() => undefined);
        if (!all) return;
        // Every series is reported every time, or one that has ended would keep its last value.
        for (const kind of SinkKind.options) {
          const groups = all.filter((group) => group.kind === kind);
          result.observe(seconds, Math.max(0, ...groups.map((group) => group.seconds)), { kind });
          result.observe(events, Math.max(0, ...groups.map((group) => group.events)), { kind });
          result.observe(
            warned,
            groups.reduce((sum, group) => sum + group.warned, 0),
            { kind },
          );
          for (const cause of SinkFailureCause.options)
            result.observe(failing, groups.find((group) => group.cause === cause)?.active ?? 0, { kind, cause });
        }
      },
      [seconds, events, failing, warned],
    );
  }

  count(kind: SinkKind, { records, rejected }: { records: number; rejected: number }): void {
    this.records.add(records, { kind });
    this.rejected.add(rejected, { kind });
  }
}
