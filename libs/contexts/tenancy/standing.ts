/** Whether a tenant is served, and within which limits. */
import { Refusal, type ManagedTenant } from '#contract';
import type { Db } from '#platform';
import type { Principal } from './caller.js';
import { RefusedAttempt } from './identity/refused-attempts.js';
import { findManagedTenants } from './repository.js';

/** Undefined once it has been deleted, although its rows may not all be gone yet. */
export async function findLivingTenant(db: Db): Promise<ManagedTenant | undefined> {
  const [tenant] = await findManagedTenants(db);
  return tenant?.state === 'deleting' ? undefined : tenant;
}

export const noSuchTenant = (): Refusal => new Refusal('not-found', 'There is no such tenant.');

export async function requireLivingTenant(db: Db): Promise<ManagedTenant> {
  const tenant = await findLivingTenant(db);
  if (!tenant) throw noSuchTenant();
  return tenant;
}

/** A 403, which no client takes for an outage. */
export class Suspended extends Refusal {
  constructor(
    reason: string,
    /** Who was refused, and may still sign out. */
    readonly principal: Principal,
  ) {
    super('forbidden', `The operator has suspended this tenant: ${reason}`, { cause: 'suspended' });
  }
}

/** For a caller who has shown no key, and so is not told the reason. */
export async function refuseUnlessActive(db: Db): Promise<void> {
  const [tenant] = await findManagedTenants(db);
  if (tenant?.state === 'suspended') throw new RefusedAttempt('suspended');
  if (tenant?.state === 'deleting') throw new RefusedAttempt('not_set_up');
}

/**
 * A transaction that inserts rows without locking the log's head calls this first. Then either it is refused, or the
 * tenant's deletion waits for it, so no row can come back behind that deletion.
 */
export async function holdTenant(db: Db): Promise<void> {
  const living = db.selectFrom('tenants').select('name').where('deleted_at', 'is', null);
  if (!(await living.forKeyShare().executeTakeFirst())) throw noSuchTenant();
}
