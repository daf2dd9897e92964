/** Streams a query's rows through a cursor, inside the caller's transaction. */
import { sql, type RawBuilder } from 'kysely';
import type { Db } from './database.js';

/** Few, since one row can be megabytes. */
const rowsPerFetch = 16;

let declared = 0;

/** A cursor that is not read to its end stays open until the transaction ends. */
export async function* streamRows<Row>(db: Db, query: RawBuilder<Row>): AsyncGenerator<Row> {
  const cursor = sql.id(`rows_${declared++}`);
  await sql`declare ${cursor} no scroll cursor for ${query}`.execute(db);
  for (let isFull = true; isFull;) {
    const { rows } = await sql<Row>`fetch ${sql.lit(rowsPerFetch)} from ${cursor}`.execute(db);
    yield* rows;
    isFull = rows.length === rowsPerFetch;
  }
  await sql`close ${cursor}`.execute(db);
}
