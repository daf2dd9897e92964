/** Reads an embedded store's folder in this version's schema, and leaves it as it was. */
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sql } from 'kysely';
import { Database, type Db } from '../database/database.js';
import { DirectoryInUse } from '../database/directory-lock.js';
import { migrateWithin } from '../database/migrations/migrate.js';

const notAStore = (folder: string, why: string) =>
  new Error(
    `${folder} is not an embedded store: ${why}. Name the folder that GATEHOUSE_DATA_DIR named, by default .gatehouse.`,
  );

async function open(folder: string): Promise<Database> {
  if (!existsSync(folder)) throw notAStore(folder, 'there is no such folder');
  // Checked first, since opening a folder makes a store in it.
  if (!existsSync(join(folder, 'postgres', 'PG_VERSION'))) throw notAStore(folder, 'it has no database in "postgres"');
  const { openEmbedded } = await import('../database/embedded.js');
  try {
    return new Database(await openEmbedded(folder));
  } catch (cause) {
    if (cause instanceof DirectoryInUse)
      throw new Error(`${folder} is in use by another Gatehouse process. Stop that one first.`, { cause });
    const reason = cause instanceof Error ? cause.message : 'it is damaged';
    throw new Error(`The database in ${folder} cannot be opened: ${reason}`, { cause });
  }
}

/** Pending migrations run in a transaction that is rolled back, so the release that made the folder still opens it. */
export async function withEmbedded<T>(folder: string, work: (db: Db) => Promise<T>): Promise<T> {
  const database = await open(folder);
  try {
    const db = await database.owner.startTransaction().execute();
    try {
      const { rows } = await sql`select from pg_tables where tablename = 'root_key'`.execute(db);
      if (rows.length === 0) throw notAStore(folder, "its database has none of Gatehouse's tables");
      await migrateWithin(db, folder);
      return await work(db);
    } finally {
      await db.rollback().execute();
    }
  } finally {
    await database.close();
  }
}

export async function readOwnSecret(folder: string): Promise<string | undefined> {
  const file = join(folder, 'secret.key');
  return existsSync(file) ? (await readFile(file, 'utf8')).trim() : undefined;
}
