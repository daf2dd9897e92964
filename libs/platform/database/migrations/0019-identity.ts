/** People, workloads and the inventory, and approvals that several people give. */
import { isolated } from './isolation.js';

const keys = `
  alter table keys
    add column groups jsonb not null default '[]',
    add column roles jsonb,
    add column person_id uuid,
    add column workload_id uuid,
    -- A sign-in or a workload's key. Like a credential, it is no projection, and is deleted a while after it ends.
    add column temporary boolean not null default false;
  create index keys_issued on keys (tenant_id, seq) where not temporary;
  drop index keys_in_order;
  create index keys_by_person on keys (tenant_id, person_id) where person_id is not null;
  create index keys_by_workload on keys (tenant_id, workload_id, expires_at) where workload_id is not null;
`;

const people = `
  create table identity_settings (
    tenant_id uuid primary key default current_tenant(),
    revision integer not null,
    settings jsonb not null
  );
  ${isolated('identity_settings')}

  -- Not a projection: the secret stays out of the log, encrypted.
  create table client_secrets (
    tenant_id uuid primary key default current_tenant(),
    sealed text not null
  );
  ${isolated('client_secrets')}

  create table people (
    tenant_id uuid not null default current_tenant(),
    id uuid not null,
    seq bigint not null,
    issuer text not null,
    subject text not null,
    name text not null,
    aliases jsonb not null,
    names text[] not null,
    groups jsonb not null,
    signed_in_at timestamptz not null,
    access_until timestamptz not null,
    primary key (tenant_id, id)
  );
  create index people_by_name on people (tenant_id, lower(name));
  ${isolated('people')}

  -- Not a projection: the keyed hashes of the codes that people have confirmed for their terminals.
  create table device_codes (
    tenant_id uuid not null default current_tenant(),
    hash text not null,
    key_id uuid not null,
    used boolean not null default false,
    confirmed_at timestamptz not null,
    primary key (tenant_id, hash)
  );
  ${isolated('device_codes')}

  -- Not a projection: replicas write it now and then, so that a decision need not.
  create table last_requests (
    tenant_id uuid not null default current_tenant(),
    id uuid not null,
    at timestamptz not null,
    host text,
    version text,
    reported_name text,
    primary key (tenant_id, id)
  );
  ${isolated('last_requests')}
`;

const approvals = `
  alter table approvals add column answer_seqs bigint[], add column approvers text[];
  alter table channels add column groups jsonb not null default '[]';

  alter table grants add column approvers jsonb;
  create or replace view standing_grants with (security_invoker) as
    select * from grants
    where not void
      and (expires_at is null or expires_at > now())
      and (idle is null or coalesce(last_used_at, created_at) + idle * interval '1 second' > now())
      and (key_id is null or (select revoked_at from keys where tenant_id = grants.tenant_id and id = grants.key_id) is null);
`;

export const identity = keys + people + approvals;
