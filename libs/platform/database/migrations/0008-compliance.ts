/** Exports and their files, retention, and what the checks of a chain have found and signed. */
import { isolated } from './isolation.js';

export const compliance = `
  create table exports (
    tenant_id uuid not null default current_tenant(),
    id uuid not null,
    seq bigint not null,
    status text not null default 'pending',
    format text not null,
    fleet text,
    from_time timestamptz,
    to_time timestamptz,
    first_seq bigint not null,
    last_seq bigint not null,
    requested_by jsonb not null,
    created_at timestamptz not null,
    finished_at timestamptz,
    expires_at timestamptz,
    file_id uuid,
    records bigint,
    bytes bigint,
    sha256 text,
    detail text,
    primary key (tenant_id, id),
    unique (tenant_id, seq)
  );
  ${isolated('exports')}

  -- Not projections. Each run of an export's job writes a file of its own, which only an event puts on offer.
  create table export_files (
    tenant_id uuid not null default current_tenant(),
    id uuid not null,
    export_id uuid not null,
    primary key (tenant_id, id)
  );
  ${isolated('export_files')}

  create table export_chunks (
    tenant_id uuid not null default current_tenant(),
    file_id uuid not null,
    position integer not null,
    deflated bytea not null,
    primary key (tenant_id, file_id, position),
    foreign key (tenant_id, file_id) references export_files on delete cascade
  );
  alter table export_chunks alter deflated set storage external;
  ${isolated('export_chunks', 'select, insert')}

  create table retention (
    tenant_id uuid primary key default current_tenant(),
    days integer
  );
  ${isolated('retention')}

  -- Not projections: they bear witness to the log, so they must outlast a change to it.
  create table checkpoints (
    tenant_id uuid not null default current_tenant(),
    seq bigint not null,
    hash text not null,
    at timestamptz not null,
    signature text not null,
    primary key (tenant_id, seq)
  );
  ${isolated('checkpoints', 'select, insert')}

  create table chain_checks (
    tenant_id uuid primary key default current_tenant(),
    checked_at timestamptz not null,
    checked_seq bigint not null,
    break jsonb,
    patrol_seq bigint not null
  );
  ${isolated('chain_checks', 'select, insert, update')}
`;
