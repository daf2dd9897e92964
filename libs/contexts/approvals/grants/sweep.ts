/** Removes, on a schedule, the grants that have stopped counting, so that they do not pile up. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Database, EventLog, Jobs, systemActor, type Db, type JobRun, type LogTransaction } from '#platform';
import { keyIsRevoked } from '#tenancy';
import { grantRevoked } from './events.js';
import { endLeaversGrants, findLeaversGrants } from './leavers.js';

/** Each turn holds the log's lock. */
const perTurn = 100;

const selectInactive = (db: Db) =>
  db.selectFrom('grants').select(['id', 'seq', 'fleet', 'void', keyIsRevoked(sql.ref('grants.key_id')).as('revoked')])
    .where(sql<boolean>`(select id from standing_grants as standing
      where tenant_id = current_tenant() and standing.id = grants.id) is null`);

/** They are read again under the lock: a decision that was in flight may have kept a session's grant alive. */
async function remove(tx: LogTransaction, ids: string[]): Promise<void> {
  const inactive = await selectInactive(tx.db).where('id', 'in', ids).execute();
  await tx.append(
    systemActor,
    ...inactive.map((grant) => {
      const cause = grant.void ? 'void' : grant.revoked ? 'key_revoked' : 'expired';
      return grantRevoked({ grant_id: grant.id, fleet: grant.fleet, cause });
    }),
  );
}

@Injectable()
export class GrantSweep {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    jobs: Jobs,
  ) {
    jobs.define({ name: 'remove-lapsed-grants', scheduled: true, run: (job) => this.sweep(job) });
  }

  private async sweep({ tenantId, signal }: JobRun): Promise<void> {
    // Access that lapses with time leaves no event to react to.
    if ((await this.database.tenant(tenantId, findLeaversGrants)).length > 0)
      await this.log.transact(tenantId, (tx) => endLeaversGrants(tx, systemActor));
    for (let after = 0; !signal.aborted;) {
      const inactive = await this.database.tenant(tenantId, (db) =>
        selectInactive(db).where('seq', '>', after).orderBy('seq').limit(perTurn).execute(),
      );
      if (inactive.length === 0) return;
      const ids = inactive.map(({ id }) => id);
      await this.log.transact(tenantId, (tx) => remove(tx, ids));
      after = Math.max(...inactive.map(({ seq }) => seq));
    }
  }
}
