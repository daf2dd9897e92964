/** Moves an embedded store into Postgres: every table and the root keys, in one transaction. */
import { sql } from 'kysely';
import type { Settings } from '#settings';
import type { Logger } from '#telemetry';
import { Database, type Db } from '../database/database.js';
import { migrate } from '../database/migrations/migrate.js';
import { storeFormat } from '../event-log/event.js';
import { listTenantIds, readWholeLog, type WholeLog } from '../event-log/whole-log.js';
import { replaceRing, selectRing, unwrapRing } from '../secrets/key-ring.js';
import { Vault } from '../secrets/vault.js';
import { connect } from '../store.js';
import { isByTenant, listTables, type Table } from '../database/catalogue.js';
import { copyRows } from './copy-rows.js';
import { readOwnSecret, withEmbedded } from './source.js';
import { claimTarget, refuseUsedTarget, withoutTriggers } from './target.js';

/** One tenant as the target now holds it, before the commit. */
export interface CopiedTenant extends WholeLog {
  readonly tenantId: string;
  /** It acts as the schema's owner, so a query must name the tenant. */
  readonly db: Db;
  readonly vault: Vault;
}

export interface Moved {
  /** The migrations that the target was given. */
  readonly applied: readonly string[];
  readonly rows: number;
  readonly tenants: readonly { id: string; events: number; last_hash: string }[];
}

/** Also those that have rows and no log. */
async function ownersOfRows(source: Db, tables: readonly Table[]): Promise<string[]> {
  const selects = tables.map(({ name }) => sql`select distinct tenant_id from ${sql.id(name)}`);
  const { rows } = await sql<{ tenant_id: string }>`${sql.join(selects, sql` union `)} order by 1`.execute(source);
  return rows.map((row) => row.tenant_id);
}

/** Forced row-level security binds the owner too. */
const enterTenant = (db: Db, id: string) => sql`set local gatehouse.tenant = ${sql.lit(id)}`.execute(db);

async function copyTables(source: Db, target: Db, tables: readonly Table[]): Promise<number> {
  let rows = 0;
  for (const table of tables.filter((each) => !isByTenant(each))) rows += await copyRows(source, target, table);
  const byTenant = tables.filter(isByTenant);
  for (const id of await ownersOfRows(source, byTenant)) {
    await enterTenant(target, id);
    for (const table of byTenant) rows += await copyRows(source, target, table, id);
  }
  return rows;
}

/** Nothing is committed unless `verify` returns for every tenant. */
export async function moveStore(
  folder: string,
  settings: Settings,
  logger: Logger,
  verify: (copy: CopiedTenant) => Promise<void>,
): Promise<Moved> {
  const { servers, secretKey, previousSecretKey } = settings;
  if (!servers)
    throw new Error(
      'There is no database to move into. Set GATEHOUSE_DATABASE_URL, GATEHOUSE_REDIS_URL and GATEHOUSE_SECRET_KEY as the new installation will have them.',
    );

  return withEmbedded(folder, async (source) => {
    const ids = await listTenantIds(source);
    if (ids.length === 0) throw new Error(`${folder} has no tenants, so there is nothing to move.`);
    const stored = await selectRing(source).executeTakeFirstOrThrow();
    const ring = unwrapRing(stored, [await readOwnSecret(folder), secretKey, previousSecretKey]);
    if (!ring)
      throw new Error(
        `The root key in ${folder} opens with neither its secret.key nor GATEHOUSE_SECRET_KEY. Give the secret that the store was last run with as GATEHOUSE_PREVIOUS_SECRET_KEY.`,
      );
    const names = new Set((await listTables(source)).map(({ name }) => name));

    const database = new Database(await connect(settings, logger));
    try {
      await database.owner.transaction().execute((db) => refuseUsedTarget(db, ids));
      const applied = await migrate(database);
      return await database.owner.transaction().execute(async (db) => {
        // Citus' workers must be told the tenant too, and it guards changes to triggers. Plain Postgres ignores both.
        await sql`set local citus.enable_unsafe_triggers = on; set local citus.propagate_set_commands = local`.execute(
          db,
        );
        await sql`set local gatehouse.format = ${sql.lit(storeFormat)}`.execute(db);
        const tables = (await listTables(db)).filter(({ name }) => names.has(name) && name !== 'root_key');
        await claimTarget(db, tables, ids);
        await replaceRing(db, ring, secretKey, previousSecretKey);
        const rows = await withoutTriggers(db, tables, () => copyTables(source, db, tables));

        const vault = new Vault(ring);
        const tenants = [];
        for (const tenantId of ids) {
          await enterTenant(db, tenantId);
          const log = await readWholeLog(db, tenantId);
          await verify({ ...log, tenantId, db, vault });
          tenants.push({ id: tenantId, events: log.head.seq, last_hash: log.head.hash });
        }
        return { applied, rows, tenants };
      });
    } finally {
      await database.close();
    }
  });
}
