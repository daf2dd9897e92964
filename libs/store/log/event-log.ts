/** Every tenant's ordered, gapless, hash-chained log, and the projections that follow it. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Database, timeouts, type Timeout } from '../database/database.js';
import { TenantLimit } from '../database/tenant-limit.js';
import { JobQueue } from '../jobs/job.js';
import { storeFormat, type NewEvent, type RecordedEvent } from './event.js';
import { HeadLocks } from './head-locks.js';
import { Handlers, replayInDatabase, type Handler, type Projection } from './projection.js';
import { selectEvents, toLogEvent } from './reading.js';
import { LogTransaction } from './transaction.js';

type Listener = (tenantId: string, event: RecordedEvent) => void;

const replayPage = 200;

@Injectable()
export class EventLog {
  private readonly projections: Projection[] = [];
  private readonly projectors = new Handlers();
  /** The projectors, and those of the database. */
  private readonly replayers = new Handlers();
  private readonly reactions = new Handlers();
  private readonly listeners: Listener[] = [];
  /** A tenant's commands are serial anyway, so all but one wait without a connection. */
  private readonly commands = new TenantLimit(1, timeouts.usual);

  constructor(
    private readonly database: Database,
    private readonly locks: HeadLocks,
    private readonly queue: JobQueue,
  ) {}

  project(projection: Projection): void {
    this.projections.push(projection);
    this.projectors.add(projection.handlers);
    this.replayers.add([...projection.handlers, ...(projection.inDatabase ?? []).map(replayInDatabase)]);
  }

  /** A reaction appends further events in the same commit. A rebuild does not run it: its events are in the log. */
  react(...handlers: Handler[]): void {
    this.reactions.add(handlers);
  }

  /** Hears of each event that this process committed in a transaction. */
  listen(listener: Listener): void {
    this.listeners.push(listener);
  }

  needsTransaction({ type, changesEpoch = false }: NewEvent): boolean {
    return changesEpoch || this.projectors.has(type) || this.reactions.has(type);
  }

  /** The tenant's decisions wait while `work` runs, so do slow things before it. It may be rolled back and run again. */
  transact<T>(tenantId: string, work: (tx: LogTransaction) => Promise<T>, timeout?: Timeout): Promise<T> {
    const asked = performance.now();
    const locked = async (tx: LogTransaction) => {
      await sql`select lock_head(${storeFormat})`.execute(tx.db);
      return work(tx);
    };
    return this.commands.run(tenantId, () =>
      this.locks.retry(tenantId, asked, () => this.commit(tenantId, locked, timeout)),
    );
  }

  /** Starts a new tenant's log. */
  begin<T>(tenantId: string, work: (tx: LogTransaction) => Promise<T>): Promise<T> {
    return this.commit(tenantId, async (tx) => {
      await tx.db.insertInto('heads').values({ tenant_id: tenantId }).execute();
      return work(tx);
    });
  }

  /** Makes a tenant's projections again from its log, in one transaction. Returns how many events were replayed. */
  rebuild(tenantId: string): Promise<number> {
    return this.transact(tenantId, async (tx) => {
      for (const table of new Set(['owed_jobs' as const, ...this.projections.flatMap(({ tables }) => tables)])) {
        await tx.db.deleteFrom(table).execute();
      }
      for (const projection of this.projections) await projection.refill?.(tx.db);

      const followed = selectEvents(tx.db).where('type', 'in', this.replayers.types).orderBy('seq').limit(replayPage);
      let replayed = 0;
      for (let rows = await followed.execute(); rows.length > 0;) {
        await this.replayers.run(tx, rows.map(toLogEvent));
        replayed += rows.length;
        rows = await followed.where('seq', '>', Math.max(...rows.map(({ seq }) => seq))).execute();
      }
      // The sweep queues whatever is still owed at the end.
      tx.owed.length = 0;
      await tx.db
        .updateTable('heads')
        .set((eb) => ({ policy_epoch: sql`gen_random_uuid()`, epoch: eb('epoch', '+', 1) }))
        .execute();
      return replayed;
    });
  }

  private async commit<T>(tenantId: string, work: (tx: LogTransaction) => Promise<T>, timeout?: Timeout): Promise<T> {
    const { tx, result } = await this.database.tenant(
      tenantId,
      async (db) => {
        const tx = new LogTransaction(db, tenantId, this.projectors, this.reactions);
        return { tx, result: await work(tx) };
      },
      timeout,
    );
    this.queue.add(tx.owed);
    for (const event of tx.appended) for (const listener of this.listeners) listener(tenantId, event);
    return result;
  }
}
