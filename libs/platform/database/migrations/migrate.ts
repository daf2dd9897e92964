/** Brings the schema up to date. Replicas that start together take turns under Kysely's advisory lock. */
import { setTimeout } from 'node:timers/promises';
import { Migrator, sql, type Kysely } from 'kysely';
import type { Database, Db } from '../database.js';
import { isLockTimeout } from '../errors.js';
import { log } from './0001-log.js';
import { tenancy } from './0002-tenancy.js';
import { publishing } from './0003-publishing.js';
import { decisions } from './0004-decisions.js';
import { approvals } from './0005-approvals.js';
import { notifications } from './0006-notifications.js';
import { suggestions } from './0007-suggestions.js';
import { compliance } from './0008-compliance.js';
import { append } from './0009-append.js';
import { expiry } from './0010-expiry.js';
import { fence } from './0011-fence.js';
import { answering } from './0012-approvals.js';
import { oldWorkers } from './0013-old-workers.js';
import { approvalIds } from './0014-approval-ids.js';
import { labels } from './0015-labels.js';
import { would } from './0016-would.js';
import { ruleset } from './0017-ruleset.js';
import { sessions } from './0018-sessions.js';
import { identity } from './0019-identity.js';
import { sinks } from './0020-sinks.js';
import { reports } from './0021-outcomes.js';
import { tenantLife } from './0022-tenant-life.js';
import { keyRing } from './0023-key-ring.js';
import { failover } from './0024-failover.js';
import { sharding } from './0025-sharding.js';
import { explain } from './explain.js';

/** A released migration is never edited: add another. */
const scripts = {
  '0001-log': log,
  '0002-tenancy': tenancy,
  '0003-publishing': publishing,
  '0004-decisions': decisions,
  '0005-approvals': approvals,
  '0006-notifications': notifications,
  '0007-suggestions': suggestions,
  '0008-compliance': compliance,
  '0009-append': append,
  '0010-expiry': expiry,
  '0011-fence': fence,
  '0012-approvals': answering,
  '0013-old-workers': oldWorkers,
  '0014-approval-ids': approvalIds,
  '0015-labels': labels,
  '0016-would': would,
  '0017-ruleset': ruleset,
  '0018-sessions': sessions,
  '0019-identity': identity,
  '0020-sinks': sinks,
  '0021-outcomes': reports,
  '0022-tenant-life': tenantLife,
  '0023-key-ring': keyRing,
  '0024-failover': failover,
  '0025-sharding': sharding,
};

/** Attempts to get the locks, half a second each and as long between. */
const attempts = 120;

async function run(script: string, db: Kysely<unknown>): Promise<void> {
  // Requests queue behind a migration that waits for a lock, so it gives way, and sooner than a deadlock is looked for.
  await sql.raw(`set local lock_timeout = '500ms'; ${script}`).execute(db);
}

/** Returns the names of the migrations that this call applied. */
export async function migrate({ owner }: Database): Promise<string[]> {
  const migrations = Object.fromEntries(
    Object.entries(scripts).map(([name, script]) => [name, { up: (db: Kysely<unknown>) => run(script, db) }]),
  );
  const migrator = new Migrator({ db: owner, provider: { getMigrations: async () => migrations } });
  for (let attempt = 1; ; attempt++) {
    const { error, results = [] } = await migrator.migrateToLatest();
    if (!error) return results.map((result) => result.migrationName);
    if (!isLockTimeout(error) || attempt === attempts) throw await explain(error, owner, Object.keys(scripts));
    await setTimeout(500);
  }
}

/** Applies what is pending inside the caller's transaction, which is to be rolled back: nothing is recorded. */
export async function migrateWithin(db: Db, store: string): Promise<void> {
  const { rows } = await sql<{ name: string }>`select name from kysely_migration`.execute(db);
  const applied = rows.map(({ name }) => name);
  if (!applied.every((name) => name in scripts))
    throw new Error(`${store} was migrated by a newer Gatehouse. Run that version or a later one.`);
  for (const [name, script] of Object.entries(scripts)) if (!applied.includes(name)) await sql.raw(script).execute(db);
}
