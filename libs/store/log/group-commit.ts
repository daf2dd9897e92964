/** The hot path: a tenant's entries share one commit, fenced by the epoch at which they were decided. */
import { Injectable } from '@nestjs/common';
import { currentTraceparent, Telemetry } from '#telemetry';
import { Database } from '../database/database.js';
import { isDataError } from '../database/errors.js';
import { JobQueue } from '../jobs/job.js';
import { draft, jobsOf, outcomesOf, payloadOf, type Appended, type Draft, type Entry } from './append.js';
import { Batcher } from './batcher.js';
import { EventLog } from './event-log.js';
import { Trips } from './trips.js';

interface Fenced {
  readonly draft: Draft;
  readonly epoch: number;
}

const readEpochs = {
  name: 'read_epochs',
  text: 'select id, read_epoch(id::uuid) as epoch from unnest($1::text[]) as id',
};

@Injectable()
export class GroupCommit {
  // Weights are characters of JSON. Without overlap a burst would be judged while Postgres idles, and the other way round.
  private readonly entries = new Batcher<Fenced, Appended>(
    { batch: 1 << 20, backlog: 16 << 20, overlap: { waiting: 16, batches: 3 } },
    (tenantId, entries) => this.commit(tenantId, entries),
  );

  // A read already in flight may have missed a change that has since returned, so a newcomer waits for the next.
  // All tenants share the reads, so that keys which name made-up tenants cannot use up the connections.
  private readonly epochs = new Batcher<string, number | null>(
    { batch: 1024, backlog: 16_384, overlap: { waiting: 1, batches: 2 } },
    async (_, tenantIds) => {
      const rows = await this.database.call<{ id: string; epoch: number | null }>(readEpochs, [
        [...new Set(tenantIds)],
      ]);
      const epochs = new Map(rows.map(({ id, epoch }) => [id, epoch]));
      return tenantIds.map((id) => epochs.get(id) ?? null);
    },
  );

  private readonly trips;
  private readonly batchSize;

  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly queue: JobQueue,
    private readonly telemetry: Telemetry,
  ) {
    this.trips = new Trips(database);
    this.batchSize = telemetry.meter.createHistogram('gatehouse.commit.batch_size', {
      description: "One tenant's decisions in one commit.",
      advice: { explicitBucketBoundaries: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512] },
    });
  }

  /** Resolves once the entry is durable, or with `stale` if the tenant's epoch is no longer `epoch`. */
  append(tenantId: string, epoch: number, entry: Entry): Promise<Appended> {
    const misplaced = entry.events.find((event) => this.log.needsTransaction(event));
    if (misplaced) throw new Error(`${misplaced.type} cannot be appended outside a transaction.`);
    return this.telemetry.span('commit', {}, (span) => {
      const drafted = draft(entry, span && currentTraceparent());
      return this.entries.submit(tenantId, { draft: drafted, epoch }, drafted.json.length);
    });
  }

  /** The tenant's epoch as of now; null if there is no such tenant. */
  epoch(tenantId: string): Promise<number | null> {
    return this.epochs.submit('', tenantId);
  }

  private async commit(tenantId: string, entries: Fenced[]): Promise<(Appended | Error)[]> {
    const epoch = Math.max(...entries.map((each) => each.epoch));
    const current = entries.filter((each) => each.epoch === epoch).map((each) => each.draft);
    this.batchSize.record(current.length);
    const outcomes = (await this.write(tenantId, epoch, current)).values();
    return entries.map((each) => (each.epoch === epoch && outcomes.next().value) || 'stale');
  }

  /** When the database refuses a value, halves the batch until the entry at fault fails alone. */
  private async write(tenantId: string, epoch: number, drafts: Draft[]): Promise<(Appended | Error)[]> {
    try {
      const receipt = await this.trips.send({ tenantId, epoch, payload: payloadOf(drafts) });
      this.queue.add(jobsOf(receipt));
      return outcomesOf(drafts, receipt);
    } catch (error) {
      if (drafts.length === 1 || !isDataError(error)) return drafts.map(() => error as Error);
      const half = drafts.length >> 1;
      const first = await this.write(tenantId, epoch, drafts.slice(0, half));
      return [...first, ...(await this.write(tenantId, epoch, drafts.slice(half)))];
    }
  }
}
