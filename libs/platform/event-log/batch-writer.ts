/** Sends tenants' batches to Postgres, each in one round trip. Small ones share a query and its commit, except on Citus. */
import type { Statement } from '../database/connector.js';
import { timeouts, type Database } from '../database/database.js';
import { fieldOf, isDataError, isLockTimeout, wasRaised } from '../database/errors.js';
import type { Receipt } from './append.js';
import { Batcher } from '../concurrency/batcher.js';
import type { Epoch } from './epoch-cache.js';
import { storeFormat } from './event.js';
import type { HeadLocks } from './head-locks.js';

interface Batch {
  readonly tenantId: string;
  readonly epoch: Epoch;
  /** When its oldest entry began to wait, by `performance.now`. */
  readonly since: number;
  /** The drafts, as JSON. */
  readonly payload: string;
}

const appendAlone = {
  name: 'append_events_alone',
  text: `select append_events($2, ${storeFormat}, $3, $4, $5, $1) as receipt`,
};

const appendTogether = {
  name: 'append_events_shared',
  text: `select append_events(tenant, ${storeFormat}, fence, drafts, false, $1) as receipt
    from jsonb_to_recordset($2) as (tenant uuid, fence uuid, drafts jsonb)`,
};

/** In characters of JSON. */
const maxSharedLength = 6 << 10;

const busy: Receipt = { refused: 'busy' };

export class BatchWriter {
  /** A shared query skips a tenant whose head is locked, so that none waits for another and two cannot deadlock. */
  private readonly shared = new Batcher<Batch, Receipt>(
    { batch: 256 << 10, backlog: 16 << 20, overlap: { waiting: 1, batches: 2 } },
    (_, batches) => this.sendTogether(batches),
  );

  /** Milliseconds by which the database's clock was last seen to be ahead of this one. */
  private clockOffset = 0;

  constructor(
    private readonly database: Database,
    private readonly locks: HeadLocks,
  ) {}

  async send(batch: Batch): Promise<Receipt> {
    const goesAlone = batch.payload.length > maxSharedLength || this.database.isDistributed;
    const receipt = goesAlone ? busy : await this.shared.submit('', batch, batch.payload.length);
    if (!('refused' in receipt) || receipt.refused === 'stale') return receipt;
    return this.locks.retry(batch.tenantId, batch.since, () => this.sendAlone(batch, true));
  }

  private async sendAlone({ tenantId, epoch, payload }: Batch, waits: boolean): Promise<Receipt> {
    const [receipt] = await this.call(appendAlone, [tenantId, epoch, payload, waits], tenantId);
    if (!receipt) throw new Error('append_events gave no receipt.');
    return receipt;
  }

  private async sendTogether(batches: Batch[]): Promise<Receipt[]> {
    try {
      if (batches.length === 1) return await Promise.all(batches.map((batch) => this.sendAlone(batch, false)));
      const json = batches.map(
        ({ tenantId, epoch, payload }) => `{"tenant":"${tenantId}","fence":"${epoch}","drafts":${payload}}`,
      );
      return await this.call(appendTogether, [`[${json.join(',')}]`]);
    } catch (error) {
      // Nothing was committed. Each goes again alone, so that the fault falls on its own tenant.
      if (isDataError(error) || isLockTimeout(error)) return batches.map(() => busy);
      throw error;
    }
  }

  /** Postgres is told when this process will stop waiting, so that what was answered with 503 is not committed later. */
  private async call(statement: Statement, values: unknown[], tenantId?: string): Promise<Receipt[]> {
    const sentAt = Date.now();
    const deadline = new Date(sentAt + this.clockOffset + timeouts.usual).toISOString();
    try {
      const rows = await this.database.call<{ receipt: Receipt }>(statement, [deadline, ...values], tenantId);
      const receipts = rows.map(({ receipt }) => receipt);
      if (receipts[0] && 'at' in receipts[0]) this.clockOffset = Date.parse(receipts[0].at) - Date.now();
      return receipts;
    } catch (error) {
      if (!wasRaised(error, 'the append came too late')) throw error;
      this.clockOffset = Number(fieldOf(error, 'detail')) - Date.now();
      // It was not late by this clock, so the offset was wrong.
      if (Date.now() - sentAt < timeouts.usual) return this.call(statement, values, tenantId);
      throw error;
    }
  }
}
