/** A connection pool that leads only to a server that takes writes, and follows the primary when it moves. */
import pg from 'pg';
import type { Logger } from '#telemetry';
import { addressesOf } from './addresses.js';
import { isReadOnly, unavailable } from './errors.js';

export const connectTimeout = 3000;

/** A connection that is lent out. */
export interface Connection {
  /** Names one run of one Postgres server. */
  readonly instance: string;
  query(config: pg.QueryConfig & { query_timeout: number }): Promise<pg.QueryResult>;
  release(this: void): void;
}

interface State {
  readonly instance: string;
  /** Its borrower may finish, but it is not lent again. */
  isRetired?: boolean;
  /** Fails the statement in flight, and any after it. */
  fault?: Error;
}

const readOnly = () => Object.assign(new Error('The server is read-only.'), { code: '25006' });

/** Refuses a standby, whose reads may be stale. */
async function identify(client: pg.ClientBase): Promise<string> {
  const text = `select current_setting('transaction_read_only') = 'off' as writable,
    extract(epoch from pg_postmaster_start_time()) || '/' || oid as instance from pg_database where datname = current_database()`;
  const query = { text, query_timeout: connectTimeout };
  const [row] = (await client.query<{ writable: boolean; instance: string }>(query)).rows;
  if (!row?.writable) throw readOnly();
  return row.instance;
}

export class Primary {
  private readonly addresses: string[];
  private readonly pool: pg.Pool;
  private readonly states = new Map<pg.Client, State>();
  private search: Promise<void> | undefined;

  constructor(
    url: string,
    poolSize: number,
    private readonly logger: Logger,
  ) {
    this.addresses = addressesOf(url);
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    this.pool = new pg.Pool({
      connectionString: this.addresses[0],
      types,
      max: poolSize,
      application_name: 'gatehouse',
      connectionTimeoutMillis: connectTimeout,
      idleTimeoutMillis: 60_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      // oxlint-disable-next-line typescript/no-misused-promises -- the pool waits for it, although its type does not say so
      onConnect: (client) => this.adopt(client as pg.Client),
    });
    this.pool.on('error', (error) => logger.warn({ reason: error.message }, 'lost an idle database connection'));
  }

  async borrow(): Promise<Connection> {
    const client = await this.connect();
    const state = this.states.get(client);
    const release = () => {
      const isUnfit = !state || state.isRetired || state.fault !== undefined;
      client.release(isUnfit);
      // A hung server would never answer the goodbye.
      if (isUnfit) client.connection.stream.destroy();
    };
    if (state && !state.isRetired && !state.fault)
      return { instance: state.instance, query: (config) => this.query(client, state, config), release };
    release();
    return this.borrow();
  }

  /** No connection that is open now is lent again, so the next is made to wherever the address then leads. */
  retireConnections(): void {
    for (const state of this.states.values()) state.isRetired = true;
  }

  end(): Promise<void> {
    return this.pool.end();
  }

  private async query(client: pg.Client, state: State, config: pg.QueryConfig): Promise<pg.QueryResult> {
    if (state.fault) throw state.fault;
    const result = await client.query(config).catch((error: Error) => {
      const isAnswered = error instanceof pg.DatabaseError && error.severity !== 'FATAL';
      if (!isAnswered || isReadOnly(error)) state.fault ??= error;
      // Otherwise each idle connection to a hung or demoted server would fail a request of its own.
      if (error.message === 'Query read timeout' || isReadOnly(error)) this.retireConnections();
      throw error;
    });
    if (state.fault) throw state.fault;
    return result;
  }

  private async connect(): Promise<pg.PoolClient> {
    const tried = this.pool.options.connectionString;
    return this.pool.connect().catch(async (error: unknown) => {
      if (this.addresses.length > 1)
        await (this.search ??= this.findPrimary().finally(() => (this.search = undefined)));
      if (this.pool.options.connectionString === tried) throw error;
      return this.pool.connect();
    });
  }

  /** All hosts are tried at once, so that a hung one delays nothing. */
  private async findPrimary(): Promise<void> {
    const probes = this.addresses.map(async (connectionString) => {
      const client = new pg.Client({ connectionString, connectionTimeoutMillis: connectTimeout }).on('error', () => {});
      try {
        await client.connect();
        await identify(client);
        return { connectionString, host: client.host, port: client.port };
      } finally {
        void client.end();
      }
    });
    const { connectionString, ...address } = await Promise.any(probes).catch(() => ({ connectionString: undefined }));
    if (!connectionString || connectionString === this.pool.options.connectionString) return;
    this.pool.options.connectionString = connectionString;
    this.logger.info(address, 'found the primary');
  }

  private async adopt(client: pg.Client): Promise<void> {
    // A connection that breaks while it is lent out fails its next query; without a listener it would end the process.
    client.on('error', () => {});
    const state: State = { instance: await identify(client) };

    // Only one server is the primary, so whatever still waits for another would wait in vain, or read stale data.
    for (const [other, its] of this.states) {
      if (its.instance === state.instance) continue;
      its.isRetired = true;
      other.connection.stream.destroy();
    }
    this.states.set(client, state);
    client.once('end', () => this.states.delete(client));

    // Postgres reports a reloaded setting before it ends its answer.
    client.connection.on('parameterStatus', (status: { parameterName: string; parameterValue: string }) => {
      if (status.parameterName === 'default_transaction_read_only' && status.parameterValue === 'on')
        state.fault = readOnly();
    });
    // If its wait for a synchronous standby is cancelled, Postgres warns, and reports the commit as a success.
    client.on('notice', ({ routine }) => {
      if (routine === 'SyncRepWaitForLSN') state.fault = unavailable('No standby has confirmed the commit.');
    });
  }
}
