/** The metrics of sinks. They are by kind, since anybody may scrape them; the worker's log names the tenant and the sink. */
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { SinkFailureCause, SinkKind } from '#contract';
import { Database, Lookup, type Db } from '#platform';
import { Telemetry } from '#telemetry';
import { selectPositions } from './cursors.js';

const listSinks = (db: Db) =>
  selectPositions(db)
    .select(['head.tenant_id', 'kind', 'cause', 'paused', 'warned_at', 'delivered_seq', 'head_seq'])
    .execute();

type Sink = Awaited<ReturnType<typeof listSinks>>[number] & { readonly lag_seconds: number };

const most = (values: number[]) => values.reduce((one, other) => Math.max(one, other), 0);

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
    const ages = new Lookup<{ tenant: string; seq: number }, number>(database, 'event_age', {
      tenant: 'uuid',
      seq: 'bigint',
    });
    const withLag = async (sink: Omit<Sink, 'lag_seconds'>): Promise<Sink> => {
      const isBehind = !sink.paused && sink.delivered_seq < sink.head_seq;
      const age = isBehind && ages.find({ tenant: sink.tenant_id, seq: sink.delivered_seq + 1 }).catch(() => null);
      return { ...sink, lag_seconds: (await age) || 0 };
    };
    const listed = new LRUCache<'all', Sink[]>({
      max: 1,
      ttl: 1000,
      fetchMethod: async () => Promise.all((await database.reachable(listSinks)).map(withLag)),
    });

    meter.addBatchObservableCallback(
      async (result) => {
        const all = await listed.fetch('all').catch(() => undefined);
        if (!all) return;
        // Every series is reported every time, or one that has ended would keep its last value.
        for (const kind of SinkKind.options) {
          const sinks = all.filter((sink) => sink.kind === kind);
          // A paused sink counts only where retention has warned about it.
          const active = sinks.filter(({ paused }) => !paused);
          result.observe(seconds, most(active.map((sink) => sink.lag_seconds)), { kind });
          result.observe(events, most(active.map((sink) => sink.head_seq - sink.delivered_seq)), { kind });
          result.observe(warned, sinks.filter((sink) => sink.warned_at).length, { kind });
          for (const cause of SinkFailureCause.options)
            result.observe(failing, active.filter((sink) => sink.cause === cause).length, { kind, cause });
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
