/** Reads logs as the schema's owner, in a transaction that is bound to no tenant: for a copy that is not yet committed. */
import { sql } from 'kysely';
import type { LogEvent } from '#contract';
import { streamRows } from '../database/cursor.js';
import type { Db } from '../database/database.js';

export interface WholeLog {
  readonly head: Pick<LogEvent, 'seq' | 'hash'>;
  readonly events: AsyncIterable<LogEvent>;
}

export async function listTenantIds(db: Db): Promise<string[]> {
  await sql`set local gatehouse.directory = 'on'`.execute(db);
  const rows = await db.selectFrom('heads').select('tenant_id').orderBy('tenant_id').execute();
  await sql`set local gatehouse.directory = ''`.execute(db);
  return rows.map((row) => row.tenant_id);
}

async function* streamEvents(db: Db, tenantId: string): AsyncGenerator<LogEvent> {
  const query = sql<Omit<LogEvent, 'at'> & { at: Date }>`
    select seq, id, type, version, at, actor, data, salt, digest, prev_hash, hash
    from events where tenant_id = ${sql.lit(tenantId)} order by seq`;
  for await (const row of streamRows(db, query)) yield { ...row, at: row.at.toISOString() };
}

export async function readWholeLog(db: Db, tenantId: string): Promise<WholeLog> {
  const head = await db
    .selectFrom('heads')
    .select(['seq', 'hash'])
    .where('tenant_id', '=', tenantId)
    .executeTakeFirstOrThrow();
  return { head, events: streamEvents(db, tenantId) };
}
