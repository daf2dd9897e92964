/** The unprivileged role, the event log with its guards, and the jobs that events leave owed. */
import { isolated, listed } from './isolation.js';

const role = `
  do $$ begin
    begin
      if not exists (select from pg_roles where rolname = 'gatehouse_app') then create role gatehouse_app nologin; end if;
    exception when duplicate_object or unique_violation then null; -- another database of this cluster was quicker
    end;
    begin
      set local role gatehouse_app;
      reset role;
    exception when insufficient_privilege then grant gatehouse_app to current_user;
    end;
    execute format('grant usage on schema %I to gatehouse_app', current_schema());
  exception when insufficient_privilege then
    raise 'The database user % may not create or join the role gatehouse_app. As an administrator, run: CREATE ROLE gatehouse_app NOLOGIN; GRANT gatehouse_app TO %;',
      current_user, quote_ident(current_user);
  end $$;

  create function current_tenant() returns uuid language sql stable
    return nullif(current_setting('gatehouse.tenant', true), '')::uuid;
`;

const tables = `
  create table heads (
    tenant_id uuid primary key,
    seq bigint not null default 0,
    hash text not null default repeat('0', 64),
    at timestamptz not null default 'epoch',
    epoch bigint not null default 0
  ) with (fillfactor = 20);
  ${isolated('heads', 'select, insert, update')}
  ${listed('heads')}

  create table events (
    tenant_id uuid not null,
    seq bigint not null,
    id uuid not null,
    at timestamptz not null,
    version integer not null,
    type text not null,
    stream text,
    actor jsonb not null,
    data jsonb,
    salt text,
    digest text not null,
    prev_hash text not null,
    hash text not null,
    primary key (tenant_id, seq),
    unique (tenant_id, id)
  );
  create index events_by_stream on events (tenant_id, stream, seq) where stream is not null;
  create index events_by_type on events (tenant_id, type, seq) where type <> 'decision.made';
  ${isolated('events', 'select, insert, update (data, salt)')}

  create table idempotency_keys (
    tenant_id uuid not null,
    key text collate "C" not null,
    fingerprint text not null,
    seq bigint not null,
    primary key (tenant_id, key)
  );
  ${isolated('idempotency_keys')}

  create table owed_jobs (
    tenant_id uuid not null default current_tenant(),
    name text not null,
    subject text not null,
    due_at timestamptz not null,
    progress real not null default 0,
    traceparent text,
    primary key (tenant_id, name, subject)
  );
  create index owed_jobs_by_time on owed_jobs (due_at);
  ${isolated('owed_jobs')}
  ${listed('owed_jobs')}

  create table root_key (only_row boolean primary key default true check (only_row), value text not null, wrapped boolean not null);
`;

const appendOnly = `
  create function refuse_change() returns trigger language plpgsql as $$ begin
    raise 'the event log is append-only' using errcode = 'insufficient_privilege';
  end $$;

  create function allow_only_erasure() returns trigger language plpgsql as $$
  declare
    erased events := old;
  begin
    erased.data := null;
    erased.salt := null;
    if new is distinct from erased or old.type !~ '^(decision|approval)[.]' then
      raise 'the event log is append-only' using errcode = 'insufficient_privilege';
    end if;
    if not exists (select from heads join events using (tenant_id, seq) where tenant_id = old.tenant_id and type like 'erasure.%') then
      raise 'the event log is append-only: an erasure must be recorded first' using errcode = 'insufficient_privilege';
    end if;
    return new;
  end $$;

  create trigger no_removal before delete or truncate on events for each statement execute function refuse_change();
  create trigger only_erasure before update on events for each row execute function allow_only_erasure();
`;

/**
 * 0009 replaces `append_events`.
 * Sequential scans are off because a connection keeps the plans that it made while the tables were small.
 */
const append = `
  create function append_events(tenant uuid, fence bigint, tightens boolean, drafts jsonb) returns json
  language plpgsql set role = gatehouse_app set enable_seqscan = off as $$
  declare
    head heads;
    draft record;
    stamp text;
    hash text;
    repeated boolean := false;
    repeats uuid[] := '{}';
    appended events[] := '{}';
  begin
    perform set_config('gatehouse.tenant', tenant::text, true);
    select * into strict head from heads where tenant_id = tenant for update;
    if head.epoch <> fence then
      return json_build_object('epoch', head.epoch);
    end if;
    head.at := greatest(head.at, date_trunc('milliseconds', clock_timestamp()));
    stamp := to_char(head.at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');

    for draft in select * from jsonb_to_recordset(drafts) as (id uuid, type text, version integer, stream text,
      actor text, data jsonb, salt text, digest text, follows boolean, key text, fingerprint text)
    loop
      if draft.key is not null then
        insert into idempotency_keys values (tenant, draft.key, draft.fingerprint, head.seq + 1) on conflict do nothing;
        repeated := not found;
      elsif draft.follows is null then
        repeated := false;
      end if;
      if repeated then
        repeats := repeats || draft.id;
        continue;
      end if;
      head.seq := head.seq + 1;
      hash := encode(sha256(convert_to('{"actor":' || draft.actor || ',"at":"' || stamp || '","digest":"' || draft.digest
        || '","id":"' || draft.id::text || '","prev_hash":"' || head.hash || '","seq":' || head.seq::text
        || ',"type":"' || draft.type || '","version":' || draft.version::text || '}', 'UTF8')), 'hex');
      appended := appended || row(tenant, head.seq, draft.id, head.at, draft.version, draft.type, draft.stream,
        draft.actor::jsonb, draft.data, draft.salt, draft.digest, head.hash, hash)::events;
      head.hash := hash;
    end loop;

    insert into events select * from unnest(appended);
    update heads set seq = head.seq, hash = head.hash, at = head.at, epoch = epoch + tightens::integer where tenant_id = tenant;
    return json_build_object('epoch', head.epoch, 'at', stamp, 'first_seq', head.seq - cardinality(appended) + 1, 'repeats', repeats);
  end $$;

  create function read_epoch(tenant uuid) returns bigint language plpgsql set role = gatehouse_app set enable_seqscan = off as $$ begin
    perform set_config('gatehouse.tenant', tenant::text, true);
    return (select epoch from heads where tenant_id = tenant);
  end $$;

  -- Times never fall along a log, so a binary search finds the first event at or after a moment, with no index on time.
  create function first_seq_at(moment timestamptz) returns bigint language plpgsql stable as $$
  declare
    low bigint := 1;
    high bigint := (select seq + 1 from heads where tenant_id = current_tenant());
    middle bigint;
  begin
    while low < high loop
      middle := (low + high) / 2;
      if (select at from events where tenant_id = current_tenant() and seq = middle) < moment then
        low := middle + 1;
      else
        high := middle;
      end if;
    end loop;
    return low;
  end $$;
`;

export const log = role + tables + appendOnly + append;
