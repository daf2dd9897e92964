/** The one way into Postgres: every query runs as the unprivileged role, confined to one tenant. */
import { Kysely, PostgresDialect, sql } from 'kysely';
import { storeFormat } from '../event-log/event.js';
import type { Tables } from './tables.js';
import { CitusWorkers } from './citus-workers.js';
import type { Connector, Statement } from './connector.js';
import { asRefusal } from './errors.js';
import { tenantFilters } from './tenant-filter.js';
import { TenantLimit } from '../concurrency/tenant-limit.js';

/** Kysely inside a transaction that row-level security has confined. */
export type Db = Kysely<Tables>;

/** Milliseconds that one statement may take. `long` is for those that read or change a whole log. */
export const timeouts = { usual: 10_000, long: 600_000 };
export type Timeout = keyof typeof timeouts;

const mostCallsWaiting = 10_000;

export class Database {
  /** Acts as the login role, unconfined. Only migrations and the root key use it. */
  readonly owner: Kysely<Tables>;

  private readonly kysely: Record<Timeout, Kysely<Tables>>;
  private readonly connections: TenantLimit;
  /** Long transactions get half of a tenant's connections, so that its reports cannot keep a freeze waiting. */
  private readonly longConnections: TenantLimit;
  /** On Citus, calls are not batched, so each tenant's are bounded too. */
  private readonly calls: TenantLimit;
  private citus?: CitusWorkers;

  constructor(private readonly connector: Connector) {
    this.kysely = { usual: this.ownerWithin(timeouts.usual), long: this.ownerWithin(timeouts.long) };
    this.owner = this.kysely.long;
    this.connections = new TenantLimit(connector.perTenant, timeouts.usual);
    this.longConnections = new TenantLimit(Math.ceil(connector.perTenant / 2), timeouts.long);
    this.calls = new TenantLimit(Math.ceil(connector.perTenant / 2), timeouts.usual, mostCallsWaiting);
  }

  /** Whether Citus shards the tables. A statement then serves one tenant only. */
  get isDistributed(): boolean {
    return this.citus !== undefined;
  }

  /** Call it once the schema is up to date. */
  async detectCitus(): Promise<void> {
    const found = this.owner.selectNoFrom(sql<boolean>`is_distributed()`.as('distributed'));
    if ((await found.executeTakeFirstOrThrow()).distributed)
      this.citus = new CitusWorkers(this.connector, timeouts.usual);
  }

  /** The same database, on other connections. */
  through(connector: Connector): Database {
    const other = new Database(connector);
    other.citus = this.citus && new CitusWorkers(connector, timeouts.usual);
    return other;
  }

  /** Keep `work` short, and never nest two: the embedded store has a single connection. */
  tenant<T>(tenantId: string, work: (db: Db) => Promise<T>, timeout: Timeout = 'usual'): Promise<T> {
    const filter = () => (this.citus ? tenantFilters.one(tenantId) : tenantFilters.current);
    const confined = () => this.confined('gatehouse.tenant', tenantId, (db) => work(db.withPlugin(filter())), timeout);
    const run = () => this.connections.run(tenantId, () => this.onWorkerOf(tenantId, confined));
    return timeout === 'long' ? this.longConnections.run(tenantId, run) : run();
  }

  /** Reads which tenants exist and which jobs are pending, and nothing of what they hold. */
  directory<T>(work: (db: Db) => Promise<T>): Promise<T> {
    return this.confined('gatehouse.directory', 'on', work, 'usual');
  }

  /** As `directory`, but while one of Citus' workers is down it gives the rows of each of the others, one set after another. */
  reachable<Row>(work: (db: Db) => Promise<Row[]>): Promise<Row[]> {
    const query = (tenantIds?: readonly string[]) =>
      this.directory((db) => work(tenantIds ? db.withPlugin(tenantFilters.several(tenantIds)) : db));
    return this.citus ? this.citus.query(query) : query();
  }

  /** Calls an SQL function that confines itself. `tenantId` is left out if the statement serves several. */
  call<Row>(statement: Statement, values: unknown[], tenantId?: string): Promise<Row[]> {
    const call = () => this.connector.call<Row>(statement, values).catch(asRefusal);
    return this.citus && tenantId ? this.calls.run(tenantId, () => this.onWorkerOf(tenantId, call)) : call();
  }

  /** As `owner`, for statements that may take even longer. */
  ownerWithin(timeout: number): Kysely<Tables> {
    return new Kysely<Tables>({ dialect: new PostgresDialect({ pool: this.connector.pool(timeout) }) });
  }

  close(): Promise<void> {
    return this.connector.pool(timeouts.usual).end();
  }

  private onWorkerOf<T>(tenantId: string, work: () => Promise<T>): Promise<T> {
    return this.citus ? this.citus.run(tenantId, work).catch(asRefusal) : work();
  }

  private confined<T>(setting: string, value: string, work: (db: Db) => Promise<T>, timeout: Timeout): Promise<T> {
    // One round trip, and all local to the transaction, so that a pooler may share the connection.
    // The idle time-out frees the locks of a replica that hangs, and ends a transaction whose commit is held up on its way.
    // Postgres would compile a query that it expects to be costly, each time, while the request waits.
    const settings = sql`set local role gatehouse_app;
      set local gatehouse.format = ${sql.lit(storeFormat)};
      set local jit = off;
      set local statement_timeout = ${sql.lit(timeouts[timeout])};
      set local idle_in_transaction_session_timeout = ${sql.lit(timeouts.usual)}`;
    const scope = sql`set local ${sql.raw(setting)} = ${sql.lit(value)}`;
    // Citus repeats on a worker the whole text that holds a `set local`, so `begin` must not be in it.
    const begin = this.citus
      ? [sql`begin`, sql`${settings}; set local citus.propagate_set_commands = local; ${scope}`]
      : [sql`begin; ${settings}; ${scope}`];
    return this.kysely[timeout]
      .connection()
      .execute(async (db) => {
        try {
          for (const step of begin) await step.execute(db);
          const result = await work(db);
          await sql`commit`.execute(db);
          return result;
        } catch (error) {
          // If this fails too the connection is broken, and the pool discards it.
          await sql`rollback`.execute(db).catch(() => {});
          throw error;
        }
      })
      .catch(asRefusal);
  }
}
