/** What `Database` needs of a driver. */
import type { PostgresPool } from 'kysely';

/** A statement on the hot path: prepared once a connection, and one round trip. */
export interface Statement {
  readonly name: string;
  readonly text: string;
}

/** Postgres through `pg`, or PGlite in process. */
export interface Connector {
  /** How many connections one tenant's transactions may hold at once. */
  readonly perTenant: number;
  /** The same connections, whatever the time-out. */
  pool(timeout: number): PostgresPool;
  call<Row>(statement: Statement, values: unknown[]): Promise<Row[]>;
}
