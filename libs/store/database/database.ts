/** The one way into Postgres: every query runs as the unprivileged role, confined to one tenant. */
import { Kysely, PostgresDialect, sql, type PostgresPool } from 'kysely';
import type { Tables } from '../schema/index.js';
import { asRefusal } from './errors.js';

/** Kysely inside a transaction that row-level security has confined. */
export type Db = Kysely<Tables>;

/** A statement on the hot path: prepared once a connection, and one round trip. */
export interface Statement {
  readonly name: string;
  readonly text: string;
}

/** Postgres through `pg`, or PGlite in process. */
export interface Connector {
  readonly pool: PostgresPool;
  call<Row>(statement: Statement, values: unknown[]): Promise<Row[]>;
}

export class Database {
  /** Acts as the login role, unconfined. Only migrations and the root key use it. */
  readonly owner: Kysely<Tables>;

  constructor(private readonly connector: Connector) {
    this.owner = new Kysely({ dialect: new PostgresDialect({ pool: connector.pool }) });
  }

  /** Keep `work` short, and never nest two: the embedded store has a single connection. */
  tenant<T>(tenantId: string, work: (db: Db) => Promise<T>): Promise<T> {
    return this.confined('gatehouse.tenant', tenantId, work);
  }

  /** Reads which tenants exist and which jobs are owed, and nothing of what they hold. */
  directory<T>(work: (db: Db) => Promise<T>): Promise<T> {
    return this.confined('gatehouse.directory', 'on', work);
  }

  /** Calls an SQL function that confines itself. */
  call<Row>(statement: Statement, values: unknown[]): Promise<Row[]> {
    return this.connector.call<Row>(statement, values).catch(asRefusal);
  }

  async ping(): Promise<void> {
    await this.call({ name: 'ping', text: 'select 1' }, []);
  }

  close(): Promise<void> {
    return this.connector.pool.end();
  }

  private confined<T>(setting: string, value: string, work: (db: Db) => Promise<T>): Promise<T> {
    // One round trip, and all local to the transaction, so that a pooler may share the connection.
    // The time-out frees the locks of a replica that hangs.
    const begin = sql`begin; set local role gatehouse_app; set local ${sql.raw(setting)} = ${sql.lit(value)};
      set local idle_in_transaction_session_timeout = '30s'`;
    return this.owner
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
