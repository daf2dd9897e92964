/** Closed fleets, a tenant's suspension and limits, and the one way in which a log can be deleted. */

const columns = `
  alter table fleets add column closed_at timestamptz;
  alter table tenants
    add column limits jsonb not null default '{}',
    add column suspension jsonb,
    add column deleted_at timestamptz;
`;

/** The trigger reads only the table that it is on, which on Citus is a shard. */
const triggers = `
  create or replace function refuse_change() returns trigger language plpgsql as $$
  declare
    is_deleted boolean := false;
  begin
    if tg_op = 'DELETE' and tg_level = 'STATEMENT' then
      execute format('select exists (select from %I.%I where tenant_id = $1 and type = ''tenant.deleted'')',
        tg_table_schema, tg_table_name) into is_deleted using current_tenant();
    end if;
    if is_deleted then return null; end if;
    raise 'the event log is append-only' using errcode = 'insufficient_privilege';
  end $$;

  -- For a role that row-level security does not confine.
  create trigger no_removal_of_others before delete on events
    for each row when (old.tenant_id <> current_tenant()) execute function refuse_change();
`;

/**
 * `gatehouse_app` may not delete events, heads or checkpoints, so this runs as their owner. It takes a log only from its
 * start, and only once that log records the tenant's deletion. That record goes last, so it cannot be taken back.
 * Deletes up to `most` events after the `seq` given, and returns the `seq` to go on from, or null once nothing is left.
 */
const deletion = `
  create function delete_log(tenant uuid, after bigint, most integer) returns bigint
  language plpgsql security definer set enable_seqscan = off set lock_timeout = '5s' as $$
  declare
    confined text := set_config('gatehouse.tenant', tenant::text, true);
    through bigint;
  begin
    perform from events where tenant_id = tenant and type = 'tenant.deleted' limit 1;
    if not found then
      perform from heads where tenant_id = tenant;
      if not found then return null; end if;
      raise 'the event log is append-only: its tenant has not been deleted' using errcode = 'insufficient_privilege';
    end if;
    perform from events where tenant_id = tenant and seq = after and type <> 'tenant.deleted';
    if found then
      raise 'the event log is append-only: it can be deleted only from its start' using errcode = 'insufficient_privilege';
    end if;

    -- Every append locks the head, so none can follow this.
    delete from heads where tenant_id = tenant;

    select max(seq) into through from (
      select seq from events where tenant_id = tenant and seq > after and type <> 'tenant.deleted' order by seq limit most) as batch;
    if through is not null then
      delete from events where tenant_id = tenant and seq > after and seq <= through and type <> 'tenant.deleted';
      return through;
    end if;
    perform from events where tenant_id = tenant and seq <= after and type <> 'tenant.deleted' order by seq limit 1;
    if found then return 0; end if;
    delete from checkpoints where tenant_id = tenant;
    delete from events where tenant_id = tenant;
    return null;
  end $$;

  -- Otherwise a caller's temporary table would be found before the real one.
  do $$ begin
    execute format('alter function delete_log set search_path = %I, pg_temp', current_schema());
  end $$;
  revoke execute on function delete_log from public;
  grant execute on function delete_log to gatehouse_app;

  grant delete on export_chunks, chain_checks to gatehouse_app;
`;

export const tenantLife = columns + triggers + deletion;
