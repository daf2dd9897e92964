/** Removes what the store holds of a tenant whose log records its deletion, a bounded batch at a time. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { isByTenant, listTables, type Table } from '../database/catalogue.js';
import { Database, type Db } from '../database/database.js';
import type { Tables } from '../database/tables.js';
import { JobQueue, type JobRun } from '../jobs/job.js';
import { Jobs } from '../jobs/jobs.js';
import { SharedCache } from '../redis/shared-cache.js';

const rowsPerBatch = 1000;

const deleteLog = { name: 'delete_log', text: 'select delete_log($1, $2, $3) as through' };

/** Only the SQL function `delete_log` may delete from these. */
const ofLog = ['heads', 'events', 'checkpoints'];

/** Returns the key of the batch's last row, or undefined if it was the last batch. Starting after that key skips the dead rows. */
async function deleteBatch(db: Db, tenantId: string, table: Table, after?: readonly string[]) {
  const key = table.key.filter(({ column }) => column !== 'tenant_id');
  const columns = key.map(({ column }) => sql.id(column));
  const compared = (operator: string, values?: readonly string[]) =>
    values
      ? sql`and (${sql.join(columns)}) ${sql.raw(operator)}
          (${sql.join(key.map(({ type }, at) => sql`${values[at]}::text::${sql.raw(type)}`))})`
      : sql``;
  const rest = sql`from ${sql.id(table.name)} where tenant_id = ${tenantId} ${compared('>', after)}`;
  let last: string[] | undefined;
  if (key.length > 0) {
    const { rows } = await sql<{ last: string[] }>`
      select json_build_array(${sql.join(columns.map((column) => sql`${column}::text`))}) as last ${rest}
      order by ${sql.join(columns)} offset ${sql.lit(rowsPerBatch - 1)} limit 1`.execute(db);
    last = rows[0]?.last;
  }
  await sql`delete ${rest} ${compared('<=', last)}`.execute(db);
  return last;
}

@Injectable()
export class TenantRemoval {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly queue: JobQueue,
    private readonly cache: SharedCache,
  ) {}

  /** Leaves the outbox and the tables `kept` to the job, which must stay pending until all else is gone. */
  async run({ tenantId, signal }: JobRun, kept: readonly (keyof Tables)[]): Promise<void> {
    // The first batch takes the head with it, which ends all appends, and so all projections.
    let through = await this.deleteEvents(tenantId, 0);

    const spared = new Set([...ofLog, 'owed_jobs', ...kept]);
    const tables = (await this.database.tenant(tenantId, listTables)).filter(isByTenant);
    // Children first, since a cascade from their parents would not be bounded.
    for (const table of tables.filter(({ name }) => !spared.has(name)).reverse()) {
      let after: string[] | undefined;
      do {
        signal.throwIfAborted();
        after = await this.database.tenant(tenantId, (db) => deleteBatch(db, tenantId, table, after), 'long');
      } while (after);
    }

    while (through !== null) {
      signal.throwIfAborted();
      through = await this.deleteEvents(tenantId, through);
    }
    await this.cache.forget(tenantId);
    await this.queue.dropRetries(
      tenantId,
      this.jobs.definitions.map(({ name }) => name),
    );
  }

  private async deleteEvents(tenantId: string, after: number): Promise<number | null> {
    const [row] = await this.database.call<{ through: number | null }>(
      deleteLog,
      [tenantId, after, rowsPerBatch],
      tenantId,
    );
    return row?.through ?? null;
  }
}
