/** Tenants, fleets and keys. */
import { isolated, listed } from './isolation.js';

export const tenancy = `
  create table tenants (
    tenant_id uuid primary key default current_tenant(),
    name text not null,
    created_at timestamptz not null
  );
  ${isolated('tenants')}
  ${listed('tenants')}

  create table fleets (
    tenant_id uuid not null default current_tenant(),
    name text not null,
    frozen boolean not null default false,
    created_at timestamptz not null,
    primary key (tenant_id, name)
  );
  ${isolated('fleets')}

  create table keys (
    tenant_id uuid not null default current_tenant(),
    id uuid not null,
    seq bigint not null,
    name text not null,
    role text not null,
    fleet text,
    env_type text not null,
    unattended boolean not null,
    created_at timestamptz not null,
    expires_at timestamptz,
    revoked_at timestamptz,
    primary key (tenant_id, id)
  );
  ${isolated('keys')}

  -- Not a projection: the hashes of keys and of sign-in cookies stay out of the log.
  create table credentials (
    tenant_id uuid not null default current_tenant(),
    hash text not null,
    key_id uuid not null,
    expires_at timestamptz,
    primary key (tenant_id, hash)
  );
  ${isolated('credentials')}
`;
