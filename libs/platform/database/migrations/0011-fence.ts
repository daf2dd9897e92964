/** What a commit checks under the head's lock, and how replicas of the first release go on beside newer ones. */

const heads = `
  alter table heads
    -- Random, so that no value comes twice, even after a failover has lost the end of the log.
    add column policy_epoch uuid not null default '00000000-0000-0000-0000-000000000000',
    -- The oldest store format that a replica must read to serve this tenant.
    add column format integer not null default 1;

  create function require_format(needed integer, readable integer) returns void language plpgsql as $$ begin
    if needed > readable then
      raise 'a newer Gatehouse has written to this tenant' using errcode = 'cannot_connect_now', constraint = 'store_format';
    end if;
  end $$;

  -- The wait is short because it holds a connection. The caller tries again.
  create function lock_head(readable integer) returns void language plpgsql set lock_timeout = '250ms' as $$
  declare
    needed integer;
  begin
    select format into strict needed from heads where tenant_id = current_tenant() for update;
    perform require_format(needed, readable);
  end $$;
`;

const keys = `
  alter table keys add column refused_at timestamptz;
  create index keys_in_order on keys (tenant_id, seq);
  create index keys_of_admins on keys (tenant_id) where role = 'admin' and fleet is null and revoked_at is null;

  create function find_credential(tenant uuid, wanted text) returns json
  language plpgsql set role = gatehouse_app set plan_cache_mode = force_generic_plan set enable_seqscan = off as $$
  declare
    head heads;
    credential credentials;
    confined text := set_config('gatehouse.tenant', tenant::text, true);
  begin
    select * into head from heads where tenant_id = tenant;
    if not found then return null; end if;
    select * into credential from credentials where tenant_id = tenant and hash = wanted;
    return json_build_object('epoch', head.policy_epoch, 'seq', head.seq, 'hash', head.hash, 'format', head.format,
      'sign_in_ends', credential.expires_at,
      'key', (select keys from keys where tenant_id = tenant and id = credential.key_id));
  end $$;
`;

const grants = `
  create index grants_by_cover_and_session on grants (tenant_id, cover, session);
  drop index grants_by_cover;

  -- The ids of the grants that stand for one key's session, by cover.
  create function find_grants(tenant uuid, covers text[], asker uuid, own_session text) returns json
  language plpgsql set role = gatehouse_app set plan_cache_mode = force_generic_plan set enable_seqscan = off as $$ begin
    perform set_config('gatehouse.tenant', tenant::text, true);
    return (select json_object_agg(cover, id order by seq) from (
      select cover, id, seq from standing_grants where tenant_id = tenant and cover = any(covers) and session is null
      union all
      select cover, id, seq from standing_grants
      where tenant_id = tenant and cover = any(covers) and session = own_session and key_id = asker
    ) as standing);
  end $$;
`;

/**
 * An entry is a draft and those that follow it. With a `fence`, the entries were decided without the head's lock, so what
 * they rest on is checked here: the epoch for the whole batch, and for each entry its key and the grants that it used.
 * The hash is made here because `seq`, `at` and `prev_hash` are known only under that lock.
 * Each statement is planned once a connection. Sequential scans are off because the tables may be small at that time.
 */
const appending = `
  create function append_events(tenant uuid, readable integer, fence uuid, drafts jsonb, waits boolean, deadline timestamptz)
  returns json language plpgsql
  set role = gatehouse_app set plan_cache_mode = force_generic_plan set enable_seqscan = off set lock_timeout = '250ms' as $$
  declare
    head heads;
    draft record;
    event events;
    stamp text;
    last_actor text;
    key_stands boolean := true;
    skipped text;
    skips jsonb;
    appended events[] := '{}';
    decided decisions[];
    owed owed_jobs[];
    confined text := set_config('gatehouse.tenant', tenant::text, true);
  begin
    if waits then
      select * into strict head from heads where tenant_id = tenant for update;
    else
      select * into head from heads where tenant_id = tenant for update skip locked;
      if not found then return '{"refused": "busy"}'; end if;
    end if;
    if head.policy_epoch <> fence or head.format > readable then return '{"refused": "stale"}'; end if;
    head.at := greatest(head.at, date_trunc('milliseconds', clock_timestamp()));
    stamp := to_char(head.at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');

    for draft in select * from jsonb_to_recordset(drafts) as (id uuid, type text, version integer, stream text, actor text,
      data jsonb, salt text, digest text, follows boolean, key text, fingerprint text, traceparent text, grants uuid[],
      changes_epoch boolean, format integer)
    loop
      if draft.follows is null then
        if fence is not null and draft.actor is distinct from last_actor then
          last_actor := draft.actor;
          perform from keys where tenant_id = tenant and id = (draft.actor::jsonb->>'key_id')::uuid and revoked_at is null;
          key_stands := found;
        end if;
        skipped := case when not key_stands then 'stale' end;
        if draft.grants is not null then
          if (select count(*) from standing_grants where tenant_id = tenant and id = any(draft.grants)) < cardinality(draft.grants) then
            skipped := 'stale';
          end if;
        end if;
        if skipped is null and draft.key is not null then
          insert into idempotency_keys values (tenant, draft.key, draft.fingerprint, head.seq + 1) on conflict do nothing;
          if not found then skipped := 'repeated'; end if;
        end if;
        if skipped is not null then skips := coalesce(skips, '{}') || jsonb_build_object(draft.id, skipped); end if;
      end if;
      continue when skipped is not null;

      head.seq := head.seq + 1;
      event := row(tenant, head.seq, draft.id, head.at, draft.version, draft.type, draft.stream, draft.actor::jsonb,
        draft.data, draft.salt, draft.digest, head.hash,
        encode(sha256(convert_to('{"actor":' || draft.actor || ',"at":"' || stamp || '","digest":"' || draft.digest
          || '","id":"' || draft.id::text || '","prev_hash":"' || head.hash || '","seq":' || head.seq::text
          || ',"type":"' || draft.type || '","version":' || draft.version::text || '}', 'UTF8')), 'hex'))::events;
      head.hash := event.hash;
      appended := appended || event;
      if draft.format is not null then head.format := greatest(head.format, draft.format); end if;
      if draft.type = 'decision.made' then
        decided := decided || decision_of(event);
        continue;
      end if;
      owed := owed || array(select job from project_event(event, draft.traceparent) as job);
      if draft.changes_epoch then head.policy_epoch := gen_random_uuid(); end if;
      -- Only the first release reads heads.epoch. It caches keys and grants under it too.
      if draft.changes_epoch or draft.type in ('key.revoked', 'sign_in.ended', 'grant.created', 'grant.revoked') then
        head.epoch := head.epoch + 1;
      end if;
    end loop;

    with logged as (insert into events select * from unnest(appended)),
      indexed as (insert into decisions select * from unnest(decided))
    update heads set seq = head.seq, hash = head.hash, at = head.at, epoch = head.epoch, policy_epoch = head.policy_epoch,
      format = head.format
    where tenant_id = tenant;
    -- The caller has stopped waiting, and has told its own callers that nothing was decided.
    if clock_timestamp() > deadline then
      raise 'the append came too late' using errcode = 'query_canceled', constraint = 'append_deadline',
        detail = floor(extract(epoch from clock_timestamp()) * 1000);
    end if;
    return json_build_object('at', stamp, 'first_seq', head.seq - cardinality(appended) + 1, 'skips', skips, 'owed', owed);
  end $$;
`;

/**
 * A running replica of the first release calls these two before it answers anything. They serve it until a newer replica
 * writes what it could misread, and then raise an error that it answers with 503.
 */
const firstRelease = `
  create or replace function append_events(tenant uuid, fence bigint, tightens boolean, drafts jsonb, waits boolean) returns json
  language plpgsql set role = gatehouse_app set enable_seqscan = off as $$
  declare
    head heads;
    receipt jsonb;
    confined text := set_config('gatehouse.tenant', tenant::text, true);
  begin
    if waits then
      select * into strict head from heads where tenant_id = tenant for update;
    else
      select * into head from heads where tenant_id = tenant for update skip locked;
      if not found then return '{"refused": "busy"}'; end if;
    end if;
    if fence is not null and (head.epoch <> fence or head.format > 1) then return '{"refused": "stale"}'; end if;
    perform require_format(head.format, 1);
    receipt := append_events(tenant, 1, null, drafts, true, null);
    if tightens then
      update heads set epoch = head.epoch + 1, policy_epoch = gen_random_uuid() where tenant_id = tenant;
    end if;
    return receipt || jsonb_build_object('repeats', jsonb_path_query_array(receipt->'skips', '$.keyvalue().key', silent => true));
  end $$;

  create or replace function read_epoch(tenant uuid) returns bigint
  language plpgsql set role = gatehouse_app set enable_seqscan = off as $$
  declare
    head heads;
    confined text := set_config('gatehouse.tenant', tenant::text, true);
  begin
    select * into head from heads where tenant_id = tenant;
    perform require_format(head.format, 1);
    return head.epoch;
  end $$;
`;

export const fence = heads + keys + grants + appending + firstRelease;
