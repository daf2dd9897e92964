/** What happens to a tenant, its fleets and its keys. */
import type { EnvType, Role } from '#contract';
import { defineEvent } from '#platform';

/** Running replicas of the first release load fleets and keys from this one stream. */
const stream = () => 'access';

/** Its id is the tenant's, which ties the chain to the tenant. */
export const tenantCreated = defineEvent<{ name: string }>('tenant.created', { version: 1, stream });

export const fleetCreated = defineEvent<{ fleet: string }>('fleet.created', { version: 1, stream });

export const fleetFrozen = defineEvent<{ fleet: string; by_organisation: boolean; reason?: string }>('fleet.frozen', {
  version: 1,
  stream,
  changesEpoch: true,
});

export const fleetUnfrozen = defineEvent<{ fleet: string }>('fleet.unfrozen', {
  version: 1,
  stream,
  changesEpoch: true,
});

interface KeyTerms {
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
});

export type RefusalCause = 'unknown' | 'revoked' | 'expired';

export const keyRefused = defineEvent<{
  cause: RefusalCause;
  key_id?: string;
  name?: string;
  fleet: string | null;
  address: string;
}>('key.refused', { version: 1 });

export const signInStarted = defineEvent<{ fleet: string | null }>('sign_in.started', { version: 1 });

export const signInEnded = defineEvent<{ fleet: string | null }>('sign_in.ended', { version: 1 });
