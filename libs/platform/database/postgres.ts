/** Connects to a Postgres server. */
import { setTimeout } from 'node:timers/promises';
import type { PostgresPoolClient } from 'kysely';
import pg from 'pg';
import type { Logger } from '#telemetry';
import { timeouts, type Connector, type Statement } from './database.js';
import { isLostStatement, isReadOnly } from './errors.js';

const connectTimeout = 3000;

/** The server's own time-out comes first, so a connection that is still silent this much later is taken for dead. */
const grace = 2000;

export function connectPostgres(connectionString: string, poolSize: number, logger: Logger): Connector {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString,
    types,
    max: poolSize,
    application_name: 'gatehouse',
    connectionTimeoutMillis: connectTimeout,
    idleTimeoutMillis: 60_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  pool.on('error', (error) => logger.warn({ reason: error.message }, 'lost an idle database connection'));
  // A connection that breaks while it is lent out fails its next query; without a listener it would end the process.
  pool.on('connect', (client) => client.on('error', () => {}));

  /** A connection that fell silent, broke, or leads to a read-only server is closed rather than lent again. */
  async function borrow(timeout: number) {
    const client = await pool.connect();
    let unfit: Error | undefined;
    return {
      async query(text: string, values: unknown[], name?: string) {
        if (unfit) throw unfit;
        const query = { name, text, values, query_timeout: timeout + grace };
        return client.query(query).catch((error: Error) => {
          const answered = error instanceof pg.DatabaseError && error.severity !== 'FATAL';
          if (!answered || isReadOnly(error)) unfit = error;
          throw error;
        });
      },
      release: () => client.release(unfit),
    };
  }

  let prepares = true;
  async function call<Row>(statement: Statement, values: unknown[]): Promise<Row[]> {
    const name = prepares ? statement.name : undefined;
    const client = await borrow(timeouts.usual);
    try {
      return (await client.query(statement.text, values, name).finally(client.release)).rows as Row[];
    } catch (error) {
      if (name === undefined || !isLostStatement(error)) throw error;
      if (prepares) logger.info('a connection pooler does not keep prepared statements, so none will be used');
      prepares = false;
      return call(statement, values);
    }
  }

  return {
    perTenant: poolSize >> 1,
    pool: (timeout) => ({
      // Kysely also declares cursors, which nothing here uses.
      connect: async () => (await borrow(timeout)) as unknown as PostgresPoolClient,
      // A silent connection never says goodbye.
      end: () => Promise.race([pool.end(), setTimeout(grace, undefined, { ref: false })]),
    }),
    call,
  };
}
