/** The tables of tenants, fleets and keys. */
import { on, type Projection } from '#platform';
import {
  fleetCreated,
  fleetFrozen,
  fleetLabelled,
  fleetUnfrozen,
  keyIssued,
  keyRefused,
  keyRevoked,
  tenantCreated,
} from './events.js';

export const tenancyProjection: Projection = {
  tables: ['tenants', 'fleets'],
  clear: (db) => db.deleteFrom('keys').where('temporary', '=', false).execute(),
  handlers: [
    on(tenantCreated, ({ db }, { data, at }) =>
      db
        .insertInto('tenants')
        .values({ name: data.name, ruleset: data.ruleset ?? 1, created_at: at })
        .execute(),
    ),
    on(fleetCreated, ({ db }, { data, at }) =>
      db.insertInto('fleets').values({ name: data.fleet, labels: '{}', created_at: at }).execute(),
    ),
    on(fleetFrozen, ({ db }, { data }) =>
      db.updateTable('fleets').set({ frozen: true }).where('name', '=', data.fleet).execute(),
    ),
    on(fleetUnfrozen, ({ db }, { data }) =>
      db.updateTable('fleets').set({ frozen: false }).where('name', '=', data.fleet).execute(),
    ),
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
