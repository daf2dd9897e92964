/** The one way into Postgres: every query runs as the unprivileged role, confined to one tenant. */
import { Kysely, PostgresDialect, sql, type PostgresPool } from 'kysely';
import { storeFormat } from '../event-log/event.js';
import type { Tables } from './tables.js';
import { asRefusal } from './errors.js';
import { TenantLimit } from '../concurrency/tenant-limit.js';

/** Kysely inside a transaction that row-level security has confined. */
export type Db = Kysely<Tables>;

/** A statement on the hot path: prepared once a connection, and one round trip. */
export interface Statement {
  readonly name: string;
  readonly text: string;
}

/** Milliseconds that one statement may take. `long` is for those that read or change a whole log. */
export const timeouts = { usual: 10_000, long: 600_000 };
export type Timeout = keyof typeof timeouts;

/** Postgres through `pg`, or PGlite in process. */
export interface Connector {
  /** How many connections one tenant's transactions may hold at once. */
  readonly perTenant: number;
  /** The same connections, whatever the time-out. */
  pool(timeout: number): PostgresPool;
  call<Row>(statement: Statement, values: unknown[]): Promise<Row[]>;
}

export class Database {
  /** Acts as the login role, unconfined. Only migrations and the root key use it. */
  readonly owner: Kysely<Tables>;

  private readonly kysely: Record<Timeout, Kysely<Tables>>;
  private readonly connections: TenantLimit;
  /** Long transactions get half of a tenant's connections, so that its reports cannot keep a freeze waiting. */
  private readonly longConnections: TenantLimit;

  constructor(private readonly connector: Connector) {
    const within = (timeout: number) =>
      new Kysely<Tables>({ dialect: new PostgresDialect({ pool: connector.pool(timeout) }) });
    this.kysely = { usual: within(timeouts.usual), long: within(timeouts.long) };
    this.owner = this.kysely.long;
    this.connections = new TenantLimit(connector.perTenant, timeouts.usual);
    this.longConnections = new TenantLimit(Math.ceil(connector.perTenant / 2), timeouts.long);
  }

  /** Keep `work` short, and never nest two: the embedded store has a single connection. */
  tenant<T>(tenantId: string, work: (db: Db) => Promise<T>, timeout: Timeout = 'usual'): Promise<T> {
    const run = () => this.connections.run(tenantId, () => this.confined('gatehouse.tenant', tenantId, work, timeout));
    return timeout === 'long' ? this.longConnections.run(tenantId, run) : run();
  }

  /** Reads which tenants exist and which jobs are pending, and nothing of what they hold. */
  directory<T>(work: (db: Db) => Promise<T>): Promise<T> {
    return this.confined('gatehouse.directory', 'on', work, 'usual');
  }

  /** Calls an SQL function that confines itself. */
  call<Row>(statement: Statement, values: unknown[]): Promise<Row[]> {
    return this.connector.call<Row>(statement, values).catch(asRefusal);
  }

  close(): Promise<void> {
    return this.connector.pool(timeouts.usual).end();
  }

  private confined<T>(setting: string, value: string, work: (db: Db) => Promise<T>, timeout: Timeout): Promise<T> {
    // One round trip, and all local to the transaction, so that a pooler may share the connection.
    // The idle time-out frees the locks of a replica that hangs, and ends a transaction whose commit is held up on its way.
    // Postgres would compile a query that it expects to be costly, each time, while the request waits.
    const begin = sql`begin; set local role gatehouse_app; set local ${sql.raw(setting)} = ${sql.lit(value)};
      set local gatehouse.format = ${sql.lit(storeFormat)};
      set local jit = off;
      set local statement_timeout = ${sql.lit(timeouts[timeout])};
      set local idle_in_transaction_session_timeout = ${sql.lit(timeouts.usual)}`;
    return this.kysely[timeout]
      .connection()
      .execute(async (db) => {
        try {
          await begin.execute(db);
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
