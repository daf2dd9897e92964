/** Copies a table's rows between two databases as text, which every version of Postgres writes and reads alike. */
import { sql } from 'kysely';
import { streamRows } from '../database/cursor.js';
import type { Db } from '../database/database.js';
import type { Table } from '../database/catalogue.js';

/** Of one insert. A statement can have 65,535 parameters. */
const most = { characters: 1 << 20, values: 10_000 };

type Row = (string | null)[];

/** With plain inserts, because `COPY` is refused under row-level security. Returns how many rows it copied. */
export async function copyRows(source: Db, target: Db, { name, columns }: Table, tenantId?: string): Promise<number> {
  const table = sql.id(name);
  const names = columns.map((column) => sql.id(column));
  const insert = (rows: Row[]) =>
    sql`insert into ${table} (${sql.join(names)}) values ${sql.join(rows.map((row) => sql`(${sql.join(row)})`))}`;
  const select = sql<Record<string, string | null>>`
    select ${sql.join(names.map((column) => sql`${column}::text`))} from ${table}
    where ${tenantId === undefined ? sql`true` : sql`tenant_id = ${sql.lit(tenantId)}`}`;

  let copied = 0;
  let batch: Row[] = [];
  let characters = 0;
  const flush = async () => {
    if (batch.length > 0) copied += Number((await insert(batch).execute(target)).numAffectedRows);
    [batch, characters] = [[], 0];
  };
  for await (const found of streamRows(source, select)) {
    const row = columns.map((column) => found[column] ?? null);
    batch.push(row);
    for (const value of row) characters += value?.length ?? 0;
    if (characters >= most.characters || batch.length * columns.length >= most.values) await flush();
  }
  await flush();
  return copied;
}
