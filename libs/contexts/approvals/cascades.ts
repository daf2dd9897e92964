/** What ends in the same commit as a fleet's freeze or closing, a tenant's suspension, a key, or a person's access. */
import { sql, type Expression } from 'kysely';
import type { Actor, SettlementCause } from '#contract';
import { on, systemActor, type LogTransaction } from '#platform';
import {
  accessEnded,
  findKey,
  fleetClosed,
  fleetFrozen,
  identityChanged,
  isOfWorkload,
  isSingleSignOn,
  keyRevoked,
  personSignedIn,
  tenantSuspended,
  workloadEnded,
} from '#tenancy';
import { denied } from './approval.js';
import { appendAll } from './append-all.js';
import { grantCreated, grantRevoked, tookSeveral } from './grants/events.js';
import { endLeaversGrants } from './grants/leavers.js';
import { pairingRevoked } from './pairing/events.js';
import { findWaiting } from './repository.js';

async function denyPending(
  tx: LogTransaction,
  by: Actor,
  whose: Expression<boolean>,
  cause: SettlementCause,
): Promise<void> {
  const pending = await findWaiting(tx.db, whose);
  await appendAll(
    tx,
    by,
    pending.map(({ id, fleet }) => denied(id, fleet, cause)),
  );
}

/** `keys` is a condition on the column `key_id`. */
async function endWithKeys(tx: LogTransaction, by: Actor, keys: Expression<boolean>): Promise<void> {
  await denyPending(tx, by, keys, 'key_revoked');
  const ofSessions = await tx.db.selectFrom('grants').select(['id as grant_id', 'fleet']).where(keys).execute();
  await appendAll(
    tx,
    by,
    ofSessions.map((grant) => grantRevoked({ ...grant, cause: 'key_revoked' })),
  );
}

async function endWithFleet(tx: LogTransaction, by: Actor, fleet: string): Promise<void> {
  await denyPending(tx, by, sql`fleet = ${fleet}`, 'fleet_closed');
  const grants = await tx.db.selectFrom('grants').select('id as grant_id').where('fleet', '=', fleet).execute();
  const pairings = await tx.db
    .selectFrom('pairings')
    .select(['id as pairing_id', 'platform', 'user_id'])
    .where('fleet', '=', fleet)
    .execute();
  await appendAll(tx, by, [
    ...grants.map((grant) => grantRevoked({ ...grant, fleet, cause: 'fleet_closed' })),
    ...pairings.map((pairing) => pairingRevoked({ ...pairing, fleet })),
  ]);
}

export const cascades = [
  on(tenantSuspended, (tx, { actor }) => denyPending(tx, actor, sql`true`, 'suspension')),
  on(fleetClosed, (tx, { actor, data }) => endWithFleet(tx, actor, data.fleet)),
  on(fleetFrozen, (tx, { actor, data }) => denyPending(tx, actor, sql`fleet = ${data.fleet}`, 'freeze')),

  on(keyRevoked, async (tx, { actor, data: { key_id } }) => {
    const key = await findKey(tx.db, key_id);
    if (key.role === 'agent') await endWithKeys(tx, actor, sql`key_id = ${key_id}`);
    else if (!isSingleSignOn(key)) await endLeaversGrants(tx, actor);
  }),
  on(workloadEnded, (tx, { actor, data }) => endWithKeys(tx, actor, isOfWorkload(sql.ref('key_id'), data.workload_id))),

  on(grantCreated, async (tx, { data }) => tookSeveral(data) && endLeaversGrants(tx, systemActor)),
  on(identityChanged, (tx, { actor }) => endLeaversGrants(tx, actor)),
  on(accessEnded, (tx, { actor }) => endLeaversGrants(tx, actor)),
  on(personSignedIn, async (tx, { data }) => data.lost_groups && endLeaversGrants(tx, systemActor)),
];
