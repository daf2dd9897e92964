/** Deletes, on a schedule, the sign-ins and workloads' keys that have ended, so that they do not pile up. The log keeps them. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Database, Jobs, type Db } from '#platform';

/** Until then a caller is told that its key has expired, and an approval can still say whose it was. */
const dayAgo = sql<Date>`now() - interval '24 hours'`;
/** A workload whose key was revoked stays shut out for as long as the row stays. */
const monthAgo = sql<Date>`now() - interval '30 days'`;

async function sweep(db: Db): Promise<void> {
  await sql`
    with ended as (
      delete from keys where tenant_id = current_tenant() and temporary
        and (expires_at < ${monthAgo} or (expires_at < ${dayAgo} and revoked_at is null))
      returning id)
    delete from credentials
    where tenant_id = current_tenant() and (expires_at < ${dayAgo} or key_id in (select id from ended))`.execute(db);
  await db.deleteFrom('device_codes').where('confirmed_at', '<', dayAgo).execute();
}

@Injectable()
export class KeySweep {
  constructor(database: Database, jobs: Jobs) {
    jobs.define({
      name: 'remove-ended-keys',
      scheduled: true,
      run: ({ tenantId }) => database.tenant(tenantId, sweep, 'long'),
    });
  }
}
