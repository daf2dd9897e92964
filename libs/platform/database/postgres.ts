/** Connects to a Postgres server. */
import { setTimeout } from 'node:timers/promises';
import type { PostgresPoolClient } from 'kysely';
import type { Logger } from '#telemetry';
import type { Connector, Statement } from './connector.js';
import { timeouts } from './database.js';
import { isLostStatement } from './errors.js';
import { FailoverGate } from './failover-gate.js';
import { Primary } from './primary.js';

/** The server's own time-out comes first, so a connection that is still silent this much later is taken for dead. */
const grace = 2000;

export interface Failover {
  readonly gate: FailoverGate;
  /** The same connections, for the check that the gate waits for. */
  readonly ungated: Connector;
}

export function connectPostgres(url: string, poolSize: number, logger: Logger): Connector & { failover: Failover } {
  const primary = new Primary(url, poolSize, logger);
  const gate = new FailoverGate(primary);
  let prepares = true;

  function connectorOn(source: Primary | FailoverGate): Connector {
    async function borrow(timeout: number) {
      const connection = await source.borrow();
      return {
        query: (text: string, values: unknown[], name?: string) =>
          connection.query({ name, text, values, query_timeout: timeout + grace }),
        release: connection.release,
      };
    }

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
        end: () => Promise.race([primary.end(), setTimeout(grace, undefined, { ref: false })]),
      }),
      call,
    };
  }

  return { ...connectorOn(gate), failover: { gate, ungated: connectorOn(primary) } };
}
