/** The jobs that deliver. Workers find the sinks that are behind by polling, so appending an event costs nothing more. */
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { Read } from '#compliance';
import { Database, Jobs, type JobRun, type OutboxJob } from '#platform';
import { Telemetry } from '#telemetry';
import { SinkConfigs } from '../configs.js';
import { SinkError, type SinkId } from '../destinations/destination.js';
import { Destinations } from '../destinations/destinations.js';
import { findDue } from './cursors.js';
import { Lease, type Position } from './lease.js';
import { SinkMetrics } from './metrics.js';
import { RecordReader } from './records.js';
import { Turn } from './turn.js';

/** Failing sinks have a queue of their own, so that however many hang, they hold none of the others' places. */
const deliveryJob = 'deliver-to-sink';
const retryJob = 'retry-sink';

const internalError = new SinkError(
  "Gatehouse could not prepare the batch. The worker's log has the cause.",
  'internal',
);

@Injectable()
export class SinkDelivery {
  /** Turns mostly wait for receivers, so many run at once. Their queries must leave the connections to decisions. */
  private readonly reads = pLimit(2);
  /** Apart from the reads, which could delay a renewal until the lease had run out. */
  private readonly leaseQueries = pLimit(3);

  constructor(
    private readonly database: Database,
    private readonly configs: SinkConfigs,
    private readonly destinations: Destinations,
    private readonly metrics: SinkMetrics,
    private readonly telemetry: Telemetry,
    jobs: Jobs,
  ) {
    // The cursor says when to try again, so the queue does not.
    const definition = { polled: true, retryDelays: [], run: (job: JobRun) => this.deliver(job) };
    jobs.define(
      { ...definition, name: deliveryJob, concurrency: 100 },
      { ...definition, name: retryJob, concurrency: 50 },
    );
    jobs.poll(() => this.due());
  }

  private async due(): Promise<OutboxJob[]> {
    return (await this.database.reachable(findDue)).map(({ tenant_id, sink_id, failing_since }) => ({
      tenantId: tenant_id,
      name: failing_since ? retryJob : deliveryJob,
      subject: sink_id,
    }));
  }

  private deliver({ tenantId, subject: id, signal }: JobRun): Promise<void> {
    const read: Read = (work) => this.reads(() => this.database.tenant(tenantId, work));
    const lease = new Lease((work) => this.leaseQueries(() => this.database.tenant(tenantId, work)), id);
    return lease.hold(signal, (position) => this.takeTurn({ tenantId, id }, read, lease, position));
  }

  private async takeTurn(sink: SinkId, read: Read, lease: Lease, position: Position): Promise<void> {
    const { logger } = this.telemetry;
    const about = { tenant: sink.tenantId, sink: sink.id };
    let turn: Turn | undefined;
    try {
      const config = await read((db) => this.configs.read(db, sink.id));
      const destination = this.destinations.of(sink, config, lease.signal);
      const reader = new RecordReader(read, sink.tenantId, config.format ?? 'events', destination);
      turn = new Turn(lease, position, reader, destination);
      await turn.run();
      if (position.cause) logger.info(about, 'a sink works again');
    } catch (error) {
      if (lease.signal.aborted) return;
      const failure = error instanceof SinkError ? error : internalError;
      await (turn ? turn.fail(failure) : lease.fail(failure, null));
      if (failure !== error) throw error;
      if (failure.kind !== position.cause) logger.warn({ ...about, reason: failure.message }, 'a sink is failing');
    } finally {
      if (turn) this.metrics.count(position.kind, turn.counts);
    }
  }
}
