/** Every statement in a function names its tenant and has a form that Citus can send to one shard. */

const lasts = 'grant_lasts(void, expires_at, idle, coalesce(last_used_at, created_at))';

const distribution = `
  -- Distributing the tables replaces it.
  create function is_distributed() returns boolean language sql immutable return false;
`;

/** Citus sends a call to the tenant's worker if the tenant is among its arguments. */
const reading = `
  drop function lock_head, event_time;

  -- The wait is short because it holds a connection. The caller tries again. Citus passes on SET LOCAL, but not a function's settings.
  create function lock_head(tenant uuid, readable integer) returns void language plpgsql as $$
  declare
    needed integer;
  begin
    set local lock_timeout = '250ms';
    select format into strict needed from heads where tenant_id = tenant for update;
    set local lock_timeout to default;
    perform require_format(needed, readable);
  end $$;

  -- Times never fall along a log, so a binary search finds the first event at or after a moment, with no index on time.
  create function first_seq_at(tenant uuid, moment timestamptz) returns bigint language plpgsql stable set enable_seqscan = off as $$
  declare
    low bigint := 1;
    high bigint := (select seq + 1 from heads where tenant_id = tenant);
    middle bigint;
  begin
    while low < high loop
      middle := (low + high) / 2;
      if (select at from events where tenant_id = tenant and seq = middle) < moment then
        low := middle + 1;
      else
        high := middle;
      end if;
    end loop;
    return low;
  end $$;

  create function event_age(tenant uuid, wanted bigint) returns json
  language plpgsql set role = gatehouse_app set plan_cache_mode = force_generic_plan set enable_seqscan = off as $$
  declare
    confined text := set_config('gatehouse.tenant', tenant::text, true);
    moment timestamptz;
  begin
    select at into moment from events where tenant_id = tenant and seq = wanted;
    return to_json(greatest(0, round(extract(epoch from now() - moment), 1)));
  end $$;

  drop view sink_positions;
`;

/**
 * Functions do not read the view, because a worker that is added to Citus does not get a view's privileges. They need not
 * look at a grant's key either: it is the asker's own, which the fence checks.
 */
const grants = `
  create function grant_lasts(is_void boolean, expires_at timestamptz, idle integer, idle_since timestamptz) returns boolean
  language sql stable
    return not is_void and (expires_at is null or expires_at > now()) and (idle is null or idle_since + idle * interval '1 second' > now());

  create or replace view standing_grants with (security_invoker) as
    select * from grants
    where ${lasts}
      and (key_id is null or (select revoked_at from keys where tenant_id = grants.tenant_id and id = grants.key_id) is null);

  -- The ids of the grants that stand for one key's session, by cover.
  create or replace function find_grants(tenant uuid, covers text[], asker uuid, own_session text) returns json
  language plpgsql set role = gatehouse_app set plan_cache_mode = force_generic_plan set enable_seqscan = off as $$ begin
    perform set_config('gatehouse.tenant', tenant::text, true);
    return (select json_object_agg(cover, id order by seq) from (
      select cover, id, seq from grants where tenant_id = tenant and cover = any(covers) and session is null and ${lasts}
      union all
      select cover, id, seq from grants
      where tenant_id = tenant and cover = any(covers) and session = own_session and key_id = asker and ${lasts}
    ) as standing);
  end $$;
`;

/** Rows are inserted with VALUES, since Citus copies the result of a SELECT, and row-level security refuses COPY. */
const projecting = `
  create or replace function open_approval(event events, traceparent text) returns setof owed_jobs language plpgsql as $$
  declare
    expiry timestamptz := event.at + floor((event.data->>'timeout')::float * 1000) * interval '1 millisecond';
    covers jsonb := event.data#>'{questions,0,covers}';
    -- An event of the first release has no fingerprint, and gives the same row whenever it is projected.
    first_covers text[] := case when event.data->'fingerprint' is not null then
      array_remove(array[covers->>'exact', covers->>'rule'], null) end;
  begin
    insert into approvals (tenant_id, id, seq, decision_id, fleet, key_id, created_at, expires_at, fingerprint, first_covers)
    values (event.tenant_id, event.id, event.seq, (event.data->>'decision_id')::uuid, event.data->>'fleet',
      (event.actor->>'key_id')::uuid, event.at, expiry, event.data->>'fingerprint', first_covers);
    insert into owed_jobs (tenant_id, name, subject, due_at, traceparent)
    values (event.tenant_id, 'expire-approval', event.id, expiry, traceparent);
    return query select * from tell_channels('notify', event, traceparent, true);
  end $$;

  create or replace function record_discrepancy(event events, traceparent text) returns setof owed_jobs language plpgsql as $$ begin
    insert into discrepancies (tenant_id, seq, at, decision_seq, key, session, kind, fleet)
    values (event.tenant_id, event.seq, event.at, (event.data->>'decision_seq')::bigint, name_hash(event.actor->>'id'),
      name_hash(coalesce(event.data->>'session_digest', event.data->>'session')),
      event.data->>'kind', event.data->>'fleet');
    return query select * from tell_channels('alert', event, traceparent, false);
  end $$;

  -- Adds a job, due at once, for each channel of the event's fleet. Some channels are kept for certain groups.
  create function tell_channels(job text, event events, traceparent text, of_groups_too boolean) returns setof owed_jobs
  language plpgsql as $$
  declare
    channel uuid;
  begin
    for channel in select id from channels
      where tenant_id = event.tenant_id and not disabled and (of_groups_too or groups = '[]')
        and (fleet is null or fleet = event.data->>'fleet')
    loop
      return query insert into owed_jobs (tenant_id, name, subject, due_at, traceparent)
        values (event.tenant_id, job, channel || ':' || event.id, event.at, traceparent) returning *;
    end loop;
  end $$;

  create or replace function project_event(event events, traceparent text) returns setof owed_jobs language plpgsql as $$
  declare
    outcome outcomes;
  begin
    if event.type in ('outcome.reported', 'discrepancy.found') and event.data ? 'decision_seq' then
      perform from decisions where tenant_id = event.tenant_id and seq = (event.data->>'decision_seq')::bigint;
      if not found then
        raise 'the decision has been erased' using errcode = 'foreign_key_violation';
      end if;
    end if;
    if event.type = 'outcome.reported' then
      outcome := outcome_of(event);
      insert into outcomes values (outcome.*);
    elsif event.type = 'approval.opened' then
      return query select * from open_approval(event, traceparent);
    elsif event.type = 'grant.used' then
      update grants set last_used_at = event.at, uses = uses + 1
      where tenant_id = event.tenant_id and id = (event.data->>'grant_id')::uuid;
    elsif event.type = 'discrepancy.found' then
      return query select * from record_discrepancy(event, traceparent);
    end if;
  end $$;

  create function replay_event(tenant uuid, wanted bigint) returns void language plpgsql set enable_seqscan = off as $$
  declare
    event events;
  begin
    select * into event from events where tenant_id = tenant and seq = wanted and data is not null;
    if found then perform project_event(event, null); end if;
  end $$;
`;

/** On a shard, `new` has the shard's row type and not the table's, so each is assigned before it is passed on. */
const triggers = `
  -- Citus leaves a trigger that also fires on TRUNCATE off the shards.
  drop trigger no_removal on events;
  create trigger no_removal before delete on events for each statement execute function refuse_change();
  create trigger no_truncation before truncate on events for each statement execute function refuse_change();

  create or replace function index_notes() returns trigger language plpgsql as $$
  declare
    event events := new;
    note session_notes;
  begin
    if is_distributed() then
      for note in select * from notes_of(event) loop insert into session_notes values (note.*); end loop;
    else
      insert into session_notes select * from notes_of(event);
    end if;
    return new;
  end $$;

  create or replace function mark_void_grant() returns trigger language plpgsql as $$
  declare
    given grants := new;
  begin
    new.void := lifts_organisation_rule(given);
    return new;
  end $$;

  create or replace function index_answered_approval() returns trigger language plpgsql set enable_seqscan = off as $$
  declare
    decided bigint := (select seq from events where tenant_id = new.tenant_id and id = new.decision_id);
    answerer text := case when new.choice is not null then new.answered_by->>'id' end;
    term text;
  begin
    for term in select 'status:' || nullif(new.status, 'pending') union select 'by:' || lower(unnest(new.approvers || answerer)) loop
      continue when term is null;
      insert into approval_terms values (new.tenant_id, term, decided) on conflict do nothing;
    end loop;
    return null;
  end $$;
  drop function index_approval;
`;

/**
 * An entry is a draft and those that follow it. With a `fence`, the entries were decided without the head's lock, so what
 * they rest on is checked here: the epoch for the whole batch, and for each entry its key and the grants that it used.
 * The hash is made here because `seq`, `at` and `prev_hash` are known only under that lock.
 * Each statement is planned once a connection. Sequential scans are off because the tables may be small at that time.
 */
const appending = `
  create or replace function append_events(tenant uuid, readable integer, fence uuid, drafts jsonb, waits boolean, deadline timestamptz)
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
    decision decisions;
    decided decisions[] := '{}';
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
          if (select count(*) from grants where tenant_id = tenant and id = any(draft.grants) and ${lasts})
            < cardinality(draft.grants) then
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

    if is_distributed() then
      foreach event in array appended loop insert into events values (event.*); end loop;
      foreach decision in array decided loop insert into decisions values (decision.*); end loop;
    else
      with logged as (insert into events select * from unnest(appended)) insert into decisions select * from unnest(decided);
    end if;
    update heads set seq = head.seq, hash = head.hash, at = head.at, epoch = head.epoch, policy_epoch = head.policy_epoch,
      format = head.format
    where tenant_id = tenant;
    -- The caller has stopped waiting, and has told its own callers that nothing was decided.
    if clock_timestamp() > deadline then
      raise 'the append came too late' using errcode = 'query_canceled',
        detail = floor(extract(epoch from clock_timestamp()) * 1000);
    end if;
    return json_build_object('at', stamp, 'first_seq', head.seq - cardinality(appended) + 1, 'skips', skips, 'owed', owed);
  end $$;
`;

/**
 * While the table is small, `find_notes` could be planned on this index, and would then read all of a tenant's notes for
 * good. With a predicate that is always true, the index serves only the queries that repeat it.
 */
const notes = `
  drop index session_notes_in_order;
  create index session_notes_in_order on session_notes (tenant_id, seq) where seq > 0;

  -- The newest notes on each topic. What an ask left counts once it is approved, and its note of denial once it is not.
  create or replace function find_notes(tenant uuid, asker text, session text, topics text[], limits integer[], before bigint) returns json
  language plpgsql set role = gatehouse_app set plan_cache_mode = force_generic_plan set enable_seqscan = off as $$
  declare
    confined text := set_config('gatehouse.tenant', tenant::text, true);
    -- Computed first, since under row-level security a condition with a function in it is no index condition.
    digests bytea[] := array(select session_topic(asker, session, name) from unnest(topics) as name);
  begin
    return (
      select json_agg(note || jsonb_build_object('seq', seq) order by seq, position)
      from unnest(topics, digests, limits) as wanted(name, digest, most), lateral (
        select note, seq, position from session_notes
        where tenant_id = tenant and topic = digest and seq < before
          and (approval_id is null or (
            select case when name = 'denied' then status in ('denied', 'expired') else status = 'approved' end
            from approvals where tenant_id = tenant and id = approval_id))
        order by seq desc, position desc limit most) as newest);
  end $$;
`;

export const sharding = notes + distribution + reading + grants + projecting + triggers + appending;
