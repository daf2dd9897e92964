/** Raises a tenant's format without an event, for a change that is not one tenant's. */
import type { Db } from '../database/database.js';

/** Across tenants in `Database.directory`. */
export async function findBelowFormat(db: Db, format: number): Promise<string[]> {
  const rows = await db.selectFrom('heads').select('tenant_id').where('format', '<', format).execute();
  return rows.map((row) => row.tenant_id);
}

export async function raiseFormat(db: Db, format: number): Promise<void> {
  await db.updateTable('heads').set({ format }).where('format', '<', format).execute();
}
