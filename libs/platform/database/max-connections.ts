/** How many connections Postgres accepts, from all of its clients together. */
import { sql } from 'kysely';
import type { Database } from './database.js';

export async function maxConnections({ owner }: Database): Promise<number> {
  const setting = owner.selectNoFrom(sql<number>`current_setting('max_connections')::int`.as('limit'));
  return (await setting.executeTakeFirstOrThrow()).limit;
}
