/** The tables of tenants, fleets and keys. */
import { on, removeAllJobs, type Projection } from '#platform';
import {
  fleetClosed,
  fleetCreated,
  fleetFrozen,
  fleetLabelled,
  fleetUnfrozen,
  keyIssued,
  keyRefused,
  keyRevoked,
  limitsChanged,
  tenantCreated,
  tenantDeleted,
  tenantResumed,
  tenantSuspended,
} from './events.js';

export const deletionJob = 'delete-tenant';

export const tenancyProjection: Projection = {
  tables: ['fleets'],
  clear: (db) => db.deleteFrom('keys').where('temporary', '=', false).execute(),
  handlers: [
    // A rebuild resets the row in place, since `holdTenant` would take its removal for a deletion.
    on(tenantCreated, ({ db }, { data: { name, ruleset = 1 }, at }) => {
      const row = { name, ruleset, created_at: at, limits: '{}', suspension: null, deleted_at: null };
      return db
        .insertInto('tenants')
        .values(row)
        .onConflict((conflict) => conflict.column('tenant_id').doUpdateSet(row))
        .execute();
    }),
    on(tenantSuspended, ({ db }, { data: { reason }, at }) =>
      db
        .updateTable('tenants')
        .set({ suspension: JSON.stringify({ reason, suspended_at: at }) })
        .execute(),
    ),
    on(tenantResumed, ({ db }) => db.updateTable('tenants').set({ suspension: null }).execute()),
    on(limitsChanged, ({ db }, { data }) =>
      db
        .updateTable('tenants')
        .set({ limits: JSON.stringify(data.limits) })
        .execute(),
    ),
    on(tenantDeleted, async (tx, event) => {
      await tx.db.updateTable('tenants').set({ deleted_at: event.at }).execute();
      await removeAllJobs(tx.db);
      await tx.enqueueJob(deletionJob, event.id, event);
    }),
    on(fleetCreated, ({ db }, { data, at }) =>
      db.insertInto('fleets').values({ name: data.fleet, labels: '{}', created_at: at }).execute(),
    ),
    on(fleetFrozen, ({ db }, { data }) =>
      db.updateTable('fleets').set({ frozen: true }).where('name', '=', data.fleet).execute(),
    ),
    on(fleetUnfrozen, ({ db }, { data }) =>
      db.updateTable('fleets').set({ frozen: false }).where('name', '=', data.fleet).execute(),
    ),
    on(fleetClosed, async ({ db }, { data: { fleet }, at }) => {
      await db.updateTable('fleets').set({ closed_at: at, frozen: false }).where('name', '=', fleet).execute();
      await db
        .updateTable('keys')
        .set({ revoked_at: at })
        .where('fleet', '=', fleet)
        .where('revoked_at', 'is', null)
        .execute();
    }),
    on(fleetLabelled, ({ db }, { data }) =>
      db
        .updateTable('fleets')
        .set({ labels: JSON.stringify(data.labels) })
        .where('name', '=', data.fleet)
        .execute(),
    ),
    on(keyIssued, ({ db }, { id, seq, data, at }) =>
      db
        .insertInto('keys')
        .values({
          ...data,
          labels: JSON.stringify(data.labels ?? {}),
          groups: JSON.stringify(data.groups ?? []),
          id,
          seq,
          created_at: at,
        })
        .execute(),
    ),
    // In a rebuild, a workload's row may be a later one of the same id.
    on(keyRevoked, ({ db }, { data, at, seq }) =>
      db.updateTable('keys').set({ revoked_at: at }).where('id', '=', data.key_id).where('seq', '<', seq).execute(),
    ),
    on(keyRefused, async ({ db }, { data, at }) => {
      if (data.key_id) await db.updateTable('keys').set({ refused_at: at }).where('id', '=', data.key_id).execute();
    }),
  ],
};
