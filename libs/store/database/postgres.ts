/** Connects to a Postgres server. */
import pg from 'pg';
import type { Logger } from '#telemetry';
import type { Connector, Statement } from './database.js';
import { isLostStatement } from './errors.js';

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

  let prepares = true;
  async function call<Row>(statement: Statement, values: unknown[]): Promise<Row[]> {
    const name = prepares ? statement.name : undefined;
    const query = { name, text: statement.text, values, query_timeout: hotStatementTimeout };
    try {
      return (await pool.query(query)).rows as Row[];
    } catch (error) {
      if (name === undefined || !isLostStatement(error)) throw error;
      if (prepares) logger.info('a connection pooler does not keep prepared statements, so none will be used');
      prepares = false;
      return call(statement, values);
    }
  }

  return { pool, call };
}
