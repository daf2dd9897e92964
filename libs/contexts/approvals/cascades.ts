/** The approvals and grants that end in the same commit as a fleet's freeze, or the revocation of an agent's key. */
import type { Actor, SettlementCause } from '#contract';
import { on, type LogTransaction } from '#platform';
import { fleetFrozen, keyRevoked } from '#tenancy';
import { denied } from './approval.js';
import { appendAll } from './append-all.js';
import { grantRevoked } from './grants/events.js';
import { isOverdue } from './repository.js';

async function denyPending(
  tx: LogTransaction,
  by: Actor,
  whose: { fleet: string } | { key_id: string },
  cause: SettlementCause,
): Promise<void> {
  const pending = await tx.db
    .selectFrom('approvals')
    .select(['id', 'fleet'])
    .where('status', '=', 'pending')
    .where((eb) => eb.and([eb.and(whose), eb.not(eb.parens(isOverdue))]))
    .execute();
  await appendAll(
    tx,
    by,
    pending.map(({ id, fleet }) => denied(id, fleet, cause)),
  );
}

export const cascades = [
  on(fleetFrozen, (tx, { actor, data: { fleet } }) => denyPending(tx, actor, { fleet }, 'freeze')),

  on(keyRevoked, async (tx, { actor, data: { key_id } }) => {
    await denyPending(tx, actor, { key_id }, 'key_revoked');
    const ofSessions = await tx.db
      .selectFrom('grants')
      .select(['id as grant_id', 'fleet'])
      .where('key_id', '=', key_id)
      .execute();
    await appendAll(
      tx,
      actor,
      ofSessions.map((grant) => grantRevoked({ ...grant, cause: 'key_revoked' })),
    );
  }),
];
