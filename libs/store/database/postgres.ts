/** Connects to a Postgres server. */
import pg from 'pg';
import type { Logger } from '#telemetry';
import type { Connector } from './database.js';

const connectTimeout = 3000;
const hotStatementTimeout = 10_000;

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

  return {
    pool,
    async call<Row>(statement: { name: string; text: string }, values: unknown[]) {
      const query = { name: statement.name, text: statement.text, values, query_timeout: hotStatementTimeout };
      return (await pool.query(query)).rows as Row[];
    },
  };
}
