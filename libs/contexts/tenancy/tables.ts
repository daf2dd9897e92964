/** The tables of tenancy. */
import type { Generated } from 'kysely';
import type { EnvType, Labels, Limits, Role, Suspension } from '#contract';
import type { Json, Owned, Timestamp } from '#platform';
import type { StoredSettings } from './identity/events.js';

declare module '#platform' {
  interface Tables {
    tenants: Owned & {
      name: string;
      ruleset: number;
      created_at: Timestamp;
      limits: Json<Limits>;
      suspension: Json<Suspension> | null;
      deleted_at: Timestamp | null;
    };
    fleets: Owned & {
      name: string;
      labels: Json<Labels>;
      frozen: Generated<boolean>;
      created_at: Timestamp;
      closed_at: Timestamp | null;
    };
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
      groups: Json<string[]>;
      roles: Json<Role[]> | null;
      person_id: string | null;
      workload_id: string | null;
      /** A sign-in or a workload's key. No list has it, and no projection makes it. */
      temporary: Generated<boolean>;
    };
    credentials: Owned & { hash: string; key_id: string; expires_at: Timestamp | null };
    identity_settings: Owned & { revision: number; settings: Json<StoredSettings> };
    client_secrets: Owned & { sealed: string };
    people: Owned & {
      id: string;
      seq: number;
      issuer: string;
      subject: string;
      name: string;
      aliases: Json<string[]>;
      /** The latest that have been their `name`, in lower case. Unlike an alias, none was anybody else's at the time. */
      names: string[];
      groups: Json<string[]>;
      signed_in_at: Timestamp;
      access_until: Timestamp;
    };
    device_codes: Owned & { hash: string; key_id: string; used: Generated<boolean>; confirmed_at: Timestamp };
    /** By the id of a key, or of a workload rule. */
    last_requests: Owned & { id: string; at: Timestamp } & Record<'host' | 'version' | 'reported_name', string | null>;
  }
}
