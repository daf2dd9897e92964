/** The sinks that a tenant's log is streamed to, and how far each has come. */
import { isolated, listed } from './isolation.js';

const tables = `
  create table sinks (
    tenant_id uuid not null default current_tenant(),
    id uuid not null,
    kind text not null,
    name text not null,
    target text not null,
    format text not null,
    options jsonb not null,
    created_at timestamptz not null,
    primary key (tenant_id, id)
  );
  ${isolated('sinks')}

  -- Not a projection: addresses and tokens stay out of the log, encrypted.
  create table sink_secrets (
    tenant_id uuid not null default current_tenant(),
    sink_id uuid not null,
    sealed text not null,
    primary key (tenant_id, sink_id)
  );
  ${isolated('sink_secrets')}

  -- Not a projection: an event about a delivery would need a delivery. Workers list it across tenants, so it holds no text of theirs.
  create table sink_cursors (
    tenant_id uuid not null default current_tenant(),
    sink_id uuid not null,
    kind text not null,
    delivered_seq bigint not null,
    delivered_at timestamptz,
    due_at timestamptz not null default now(),
    paused boolean not null default false,
    interrupted boolean not null default false,
    lease uuid,
    leased_until timestamptz,
    failing_since timestamptz,
    cause text,
    retry_through bigint,
    max_bytes integer,
    max_bytes_until timestamptz,
    rejected bigint not null default 0,
    warned_at timestamptz,
    primary key (tenant_id, sink_id)
  ) with (fillfactor = 50);
  ${isolated('sink_cursors')}
  ${listed('sink_cursors')}

  -- Not a projection: what receivers last answered.
  create table sink_errors (
    tenant_id uuid not null default current_tenant(),
    sink_id uuid not null,
    failure text,
    rejection text,
    primary key (tenant_id, sink_id)
  );
  ${isolated('sink_errors')}
`;

const positions = `
  create view sink_positions with (security_invoker) as
    select sink_cursors.*, heads.seq as head_seq from sink_cursors join heads using (tenant_id);
  grant select on sink_positions to gatehouse_app;

  -- Gives a time and nothing else, so that the metrics can tell every sink's lag in one query.
  create function event_time(tenant uuid, wanted bigint) returns timestamptz
  language plpgsql set enable_seqscan = off as $$
  declare
    caller text := coalesce(current_setting('gatehouse.tenant', true), '');
    moment timestamptz;
  begin
    if current_setting('gatehouse.directory', true) = 'on' then
      perform set_config('gatehouse.tenant', tenant::text, true);
    end if;
    select at into moment from events where tenant_id = tenant and seq = wanted;
    perform set_config('gatehouse.tenant', caller, true);
    return moment;
  end $$;
`;

/** Retention looks for the answers that a sink has not taken. */
const answers = `
  create index approvals_by_settlement on approvals (tenant_id, settled_seq) where settled_seq is not null;
`;

export const sinks = tables + positions + answers;
