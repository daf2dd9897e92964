/** The tables of tenancy. */
import type { Generated } from 'kysely';
import type { EnvType, Labels, Role } from '#contract';
import type { Json, Owned, Timestamp } from '#platform';

declare module '#platform' {
  interface Tables {
    tenants: Owned & { name: string; ruleset: number; created_at: Timestamp };
    fleets: Owned & { name: string; labels: Json<Labels>; frozen: Generated<boolean>; created_at: Timestamp };
    keys: Owned & {
      id: string;
      seq: number;
      name: string;
      role: Role;
      fleet: string | null;
      env_type: EnvType;
      unattended: boolean;
      owner: string | null;
      labels: Json<Labels>;
      created_at: Timestamp;
      expires_at: Timestamp | null;
      revoked_at: Timestamp | null;
      refused_at: Timestamp | null;
    };
    credentials: Owned & { hash: string; key_id: string; expires_at: Timestamp | null };
  }
}
