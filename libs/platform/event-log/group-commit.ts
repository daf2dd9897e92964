/** The hot path: a tenant's entries share one commit, fenced by the epoch at which they were decided. */
import { Injectable } from '@nestjs/common';
import { currentTraceparent, Telemetry } from '#telemetry';
import { Database } from '../database/database.js';
import { isDataError } from '../database/errors.js';
import { Marks } from '../failover/marks.js';
import { JobQueue } from '../jobs/job.js';
import { draft, jobsOf, outcomesOf, payloadOf, type Appended, type Draft, type Entry } from './append.js';
import { Batcher } from '../concurrency/batcher.js';
import type { Epoch } from './epoch-cache.js';
import { EventLog } from './event-log.js';
import { HeadLocks } from './head-locks.js';
import { BatchWriter } from './batch-writer.js';

interface Fenced {
  readonly draft: Draft;
  readonly epoch: Epoch;
  /** When it began to wait, by `performance.now`. */
  readonly since: number;
}

@Injectable()
export class GroupCommit {
  // Weights are characters of JSON. Without overlap a burst would be judged while Postgres idles, and the other way round.
  private readonly entries = new Batcher<Fenced, Appended>(
    { batch: 1 << 20, backlog: 16 << 20, overlap: { waiting: 16, batches: 3 } },
    (tenantId, entries) => this.commit(tenantId, entries),
  );

  private readonly writer;
  private readonly batchSize;

  constructor(
    database: Database,
    locks: HeadLocks,
    private readonly log: EventLog,
    private readonly queue: JobQueue,
    private readonly marks: Marks,
    private readonly telemetry: Telemetry,
  ) {
    this.writer = new BatchWriter(database, locks);
    this.batchSize = telemetry.meter.createHistogram('gatehouse.commit.batch_size', {
      description: "One tenant's decisions in one commit.",
      advice: { explicitBucketBoundaries: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512] },
    });
  }

  /** Resolves once the entry is durable, or with `stale` if `epoch`, the actor's key or what it relies on no longer stands. */
  append(tenantId: string, epoch: Epoch, entry: Entry): Promise<Appended> {
    const misplaced = entry.events.find((event) => this.log.needsTransaction(event));
    if (misplaced) throw new Error(`${misplaced.type} cannot be appended outside a transaction.`);
    return this.telemetry.span('commit', {}, (span) => {
      const drafted = draft(entry, span && currentTraceparent());
      return this.entries.submit(tenantId, { draft: drafted, epoch, since: performance.now() }, drafted.json.length);
    });
  }

  /** Entries that were decided at different epochs go apart. Epochs have no order, so only the database knows the current one. */
  private async commit(tenantId: string, entries: Fenced[]): Promise<(Appended | Error)[]> {
    const outcomes = new Map<Fenced, Appended | Error | undefined>();
    for (const epoch of new Set(entries.map((each) => each.epoch))) {
      const batch = entries.filter((each) => each.epoch === epoch);
      this.batchSize.record(batch.length);
      const written = await this.write(tenantId, batch);
      batch.forEach((each, index) => outcomes.set(each, written[index]));
    }
    return entries.map((each) => outcomes.get(each) ?? 'stale');
  }

  /** When the database refuses a value, halves the batch until the entry at fault fails alone. */
  private async write(tenantId: string, batch: Fenced[]): Promise<(Appended | Error)[]> {
    const [oldest] = batch;
    if (!oldest) return [];
    const drafts = batch.map((each) => each.draft);
    try {
      const receipt = await this.writer.send({
        tenantId,
        epoch: oldest.epoch,
        since: oldest.since,
        payload: payloadOf(drafts),
      });
      this.queue.add(jobsOf(receipt));
      const outcomes = outcomesOf(drafts, receipt);
      const last = outcomes.findLast((outcome) => typeof outcome !== 'string')?.at(-1);
      if (last) this.marks.note(tenantId, 'event', last);
      return outcomes;
    } catch (error) {
      if (batch.length === 1 || !isDataError(error)) return batch.map(() => error as Error);
      const half = batch.length >> 1;
      const first = await this.write(tenantId, batch.slice(0, half));
      return [...first, ...(await this.write(tenantId, batch.slice(half)))];
    }
  }
}
