/** The hot path: a tenant's entries share one commit, fenced by the epoch at which they were decided. */
import { Injectable } from '@nestjs/common';
import { currentTraceparent, Telemetry } from '#telemetry';
import { Database } from '../database/database.js';
import { isDataError } from '../database/errors.js';
import {
  draft,
  outcomesOf,
  payloadOf,
  raisesEpoch,
  type Appended,
  type Draft,
  type Entry,
  type Receipt,
} from './append.js';
import { Batcher } from './batcher.js';
import { EventLog } from './event-log.js';

interface Fenced extends Draft {
  readonly epoch: number;
  readonly traceparent?: string;
}

const appendEvents = { name: 'append_events', text: 'select append_events($1, $2, $3, $4) as receipt' };
const readEpoch = { name: 'read_epoch', text: 'select read_epoch($1) as epoch' };

/** In characters of JSON. */
const limits = { batch: 1 << 20, backlog: 16 << 20 };

type Write = (epoch: number, drafts: Fenced[]) => Promise<Appended[]>;

@Injectable()
export class GroupCommit {
  // Without overlap a burst of requests would be judged while Postgres idles, and committed while this process does.
  private readonly plain = new Batcher<Fenced, Appended>(
    { ...limits, overlap: { waiting: 24, batches: 3 } },
    (tenantId, drafts) => this.commit(drafts, (epoch, some) => this.appendInOneTrip(tenantId, epoch, some)),
  );

  /** Entries with projections to run need a whole transaction, which the others should not wait for. */
  private readonly projected = new Batcher<Fenced, Appended>(limits, (tenantId, drafts) =>
    this.commit(drafts, (epoch, some) => this.log.appendFenced(tenantId, epoch, some)),
  );

  // A read already in flight may have missed a change that has since returned, so a newcomer waits for the next.
  private readonly epochs = new Batcher<null, number | null>(
    { batch: Infinity, backlog: 16_384 },
    async (tenantId, readers) => {
      const [row] = await this.database.call<{ epoch: number | null }>(readEpoch, [tenantId]);
      return readers.map(() => row?.epoch ?? null);
    },
  );

  private readonly batchSize;

  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly telemetry: Telemetry,
  ) {
    this.batchSize = telemetry.meter.createHistogram('gatehouse.commit.batch_size', {
      description: 'Decisions in one commit.',
      advice: { explicitBucketBoundaries: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512] },
    });
  }

  /** Resolves once the entry is durable, or with `stale` if the tenant's epoch is no longer `epoch`. */
  append(tenantId: string, epoch: number, entry: Entry): Promise<Appended> {
    return this.telemetry.span('commit', {}, (span) => {
      const drafted = draft(entry);
      const fenced = { entry: drafted.entry, json: drafted.json, epoch, traceparent: span && currentTraceparent() };
      const line = entry.events.some(({ type }) => this.log.isFollowed(type)) ? this.projected : this.plain;
      return line.submit(tenantId, fenced, drafted.json.length);
    });
  }

  /** The tenant's epoch as of now; null if there is no such tenant. */
  epoch(tenantId: string): Promise<number | null> {
    return this.epochs.submit(tenantId, null);
  }

  private async commit(drafts: Fenced[], write: Write): Promise<(Appended | Error)[]> {
    const epoch = Math.max(...drafts.map((each) => each.epoch));
    const current = drafts.filter((each) => each.epoch === epoch);
    this.batchSize.record(current.length);
    const outcomes = (await this.isolatingFaults(write, epoch, current)).values();
    return drafts.map((each) => (each.epoch === epoch && outcomes.next().value) || 'stale');
  }

  /** When the database refuses a value, halves the batch until the entry at fault fails alone. */
  private async isolatingFaults(write: Write, epoch: number, drafts: Fenced[]): Promise<(Appended | Error)[]> {
    try {
      return await write(epoch, drafts);
    } catch (error) {
      if (drafts.length === 1 || !isDataError(error)) return drafts.map(() => error as Error);
      const half = drafts.length >> 1;
      const first = await this.isolatingFaults(write, epoch, drafts.slice(0, half));
      return [...first, ...(await this.isolatingFaults(write, epoch, drafts.slice(half)))];
    }
  }

  private async appendInOneTrip(tenantId: string, epoch: number, drafts: Fenced[]): Promise<Appended[]> {
    const values = [tenantId, epoch, raisesEpoch(drafts), payloadOf(drafts)];
    const rows = await this.database.call<{ receipt: Receipt }>(appendEvents, values);
    return rows.flatMap(({ receipt }) => outcomesOf(drafts, receipt));
  }
}
