/** What a process needs to tell, after a failover or a restore, whether the database has lost anything. */
export const failover = `
  alter table heads add column last_restriction jsonb;

  create table database_state (
    only_row boolean primary key default true check (only_row),
    id uuid not null default gen_random_uuid(),
    origin text,
    timeline text,
    synchronous boolean not null default false,
    marks_token text,
    lost_at timestamptz
  );
  grant select, insert, update on database_state to gatehouse_app;

  -- A promotion changes the timeline, and the restore of a dump the origin. Some hosted servers withhold these functions.
  create function describe_server(out origin text, out timeline text, out synchronous boolean, out server text)
  language plpgsql as $$ begin
    origin := (select oid from pg_database where datname = current_database()) || '/' || 'database_state'::regclass::oid;
    server := extract(epoch from pg_postmaster_start_time()) || '/' || origin;
    synchronous := current_setting('synchronous_standby_names') <> ''
      and current_setting('synchronous_commit') not in ('off', 'local');
    begin
      origin := (pg_control_system()).system_identifier || '/' || origin;
    exception when others then null;
    end;
    begin
      timeline := left(pg_walfile_name(pg_current_wal_lsn()), 8);
    exception when others then timeline := '';
    end;
  end $$;
`;
