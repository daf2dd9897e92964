/** What happens to a tenant, its fleets and its keys. */
import type { EnvType, Role } from '#contract';
import { defineEvent } from '#store';

export const accessStream = 'access';
const stream = () => accessStream;

/** Its id is the tenant's, which ties the chain to the tenant. */
export const tenantCreated = defineEvent<{ name: string }>('tenant.created', { version: 1, stream });

export const fleetCreated = defineEvent<{ fleet: string }>('fleet.created', { version: 1, stream });

export const fleetFrozen = defineEvent<{ fleet: string; by_organisation: boolean; reason?: string }>('fleet.frozen', {
  version: 1,
  stream,
  raisesEpoch: true,
});

export const fleetUnfrozen = defineEvent<{ fleet: string }>('fleet.unfrozen', {
  version: 1,
  stream,
  raisesEpoch: true,
});

export interface KeyTerms {
  name: string;
  role: Role;
  fleet: string | null;
  env_type: EnvType;
  unattended: boolean;
  expires_at: string | null;
}

/** Its id is the key's. */
export const keyIssued = defineEvent<KeyTerms>('key.issued', { version: 1, stream });

export const keyRevoked = defineEvent<{ key_id: string; name: string; fleet: string | null }>('key.revoked', {
  version: 1,
  stream,
  raisesEpoch: true,
});

export const signInStarted = defineEvent<{ fleet: string | null }>('sign_in.started', { version: 1 });

export const signInEnded = defineEvent<{ fleet: string | null }>('sign_in.ended', { version: 1, raisesEpoch: true });
