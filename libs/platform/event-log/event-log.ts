/** Every tenant's ordered, gapless, hash-chained log, and the projections that follow it. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Database, timeouts, type Db, type Timeout } from '../database/database.js';
import { TenantLimit } from '../concurrency/tenant-limit.js';
import { Marks } from '../failover/marks.js';
import { JobQueue } from '../jobs/job.js';
import { storeFormat, type NewEvent, type Position, type RecordedEvent } from './event.js';
import { HeadLocks } from './head-locks.js';
import { Handlers, replayInDatabase, type Handler, type Projection } from './projection.js';
import { readHead } from './reading.js';
import { replay } from './replay.js';
import { LogTransaction } from './transaction.js';

type Listener = (tenantId: string, event: RecordedEvent) => void;

type Work<T> = (tx: LogTransaction) => Promise<T>;

const reindexedPerTurn = 1000;

const listHeads = (db: Db) => db.selectFrom('heads').select('tenant_id').execute();

/** The lock is a write, so the commit waits for a synchronous standby to have all that `work` read, even if it appends nothing. */
const locked =
  <T>(work: Work<T>): Work<T> =>
  async (tx) => {
    await sql`select lock_head(${tx.tenantId}, ${storeFormat})`.execute(tx.db);
    return work(tx);
  };

/** What to mark before the answer. A command that appends nothing may be the retry of one that committed and got no reply. */
async function restrictionOf({ db, appended, restriction }: LogTransaction): Promise<Position | undefined> {
  if (appended.length === 0)
    return (await db.selectFrom('heads').select('last_restriction').executeTakeFirst())?.last_restriction ?? undefined;
  if (restriction)
    await db
      .updateTable('heads')
      .set({ last_restriction: JSON.stringify(restriction) })
      .execute();
  return restriction;
}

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
    private readonly marks: Marks,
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

  needsTransaction({ type, changesEpoch = false, restricts = false }: NewEvent): boolean {
    return changesEpoch || restricts || this.projectors.has(type) || this.reactions.has(type);
  }

  /** The tenant's decisions wait while `work` runs, so do slow things before it. It may be rolled back and run again. */
  transact<T>(tenantId: string, work: (tx: LogTransaction) => Promise<T>, timeout?: Timeout): Promise<T> {
    const asked = performance.now();
    return this.commands.run(tenantId, () =>
      this.locks.retry(tenantId, asked, () => this.commit(tenantId, locked(work), timeout)),
    );
  }

  /** For the check after a failover, which other commands wait for. It uses its own `database`, and tries the lock once. */
  transactOn<T>(database: Database, tenantId: string, work: Work<T>): Promise<T> {
    return this.commit(tenantId, locked(work), undefined, database);
  }

  /** Starts a new tenant's log. */
  begin<T>(tenantId: string, work: (tx: LogTransaction) => Promise<T>): Promise<T> {
    return this.commit(tenantId, async (tx) => {
      await tx.db.insertInto('heads').values({ tenant_id: tenantId }).execute();
      return work(tx);
    });
  }

  async tenantIds(database = this.database): Promise<string[]> {
    return (await database.directory(listHeads)).map((row) => row.tenant_id);
  }

  /** On Citus, without those of a worker that is down, where `tenantIds` would fail. */
  async reachableTenantIds(): Promise<string[]> {
    return (await this.database.reachable(listHeads)).map((row) => row.tenant_id);
  }

  /** Refuses unless the database would take a write. It locks no row, but a read-only database will not even try. */
  async ping(): Promise<void> {
    await this.database.directory((db) =>
      db.selectFrom('heads').select('seq').where(sql.lit(false)).forUpdate().execute(),
    );
  }

  /** Makes a tenant's projections again from its log. Returns how many events were replayed, and how long that held the head. */
  async rebuild(tenantId: string): Promise<{ events: number; lockedMs: number }> {
    const { seq: last } = await this.database.tenant(tenantId, readHead);
    for (let first = 1; first <= last; first += reindexedPerTurn) {
      const span = { first, last: first + reindexedPerTurn - 1 };
      await this.transact(tenantId, async ({ db }) => {
        for (const projection of this.projections) await projection.reindex?.(db, span);
      });
    }
    const started = performance.now();
    const events = await this.transact(tenantId, (tx) => replay(tx, this.projections, this.replayers), 'long');
    return { events, lockedMs: Math.round(performance.now() - started) };
  }

  private async commit<T>(tenantId: string, work: Work<T>, timeout?: Timeout, database = this.database): Promise<T> {
    const { tx, result, restriction } = await database.tenant(
      tenantId,
      async (db) => {
        const tx = new LogTransaction(db, tenantId, async (tx, events) => {
          await this.projectors.run(tx, events);
          await this.reactions.run(tx, events);
        });
        return { tx, result: await work(tx), restriction: await restrictionOf(tx) };
      },
      timeout,
    );
    const last = tx.appended.at(-1);
    if (last) this.marks.note(tenantId, 'event', last);
    if (restriction) await this.marks.noteRestriction(tenantId, restriction);
    this.queue.add(tx.dueJobs);
    for (const event of tx.appended) for (const listener of this.listeners) listener(tenantId, event);
    return result;
  }
}
