/** Appending to the log. The events that a decision can cause are projected here too, so that it takes one round trip. */

const projections = `
  drop function index_new_decisions, decision_of cascade;

  create function decision_of(event events) returns decisions language sql immutable
    return row(event.tenant_id, event.seq, event.at, event.data->>'fleet', coalesce(event.data#>>'{request,agent}', event.actor->>'id'),
      event.data#>>'{request,action,kind}', event.data->>'verdict', event.data#>>'{rule,id}')::decisions;

  -- Returns the jobs that are due at once: a notification for each channel of the fleet.
  create function open_approval(event events, traceparent text) returns setof owed_jobs language plpgsql as $$
  declare
    expiry timestamptz := event.at + floor((event.data->>'timeout')::float * 1000) * interval '1 millisecond';
  begin
    insert into approvals (id, seq, decision_id, fleet, key_id, created_at, expires_at)
    values (event.id, event.seq, (event.data->>'decision_id')::uuid, event.data->>'fleet', (event.actor->>'key_id')::uuid,
      event.at, expiry);
    insert into owed_jobs (name, subject, due_at, traceparent) values ('expire-approval', event.id, expiry, traceparent);
    return query
      insert into owed_jobs (name, subject, due_at, traceparent)
      select 'notify', id || ':' || event.id, event.at, traceparent
      from channels where not disabled and (fleet is null or fleet = event.data->>'fleet')
      returning *;
  end $$;

  create function project_event(event events, traceparent text) returns setof owed_jobs language plpgsql as $$ begin
    if event.type = 'approval.opened' then
      return query select * from open_approval(event, traceparent);
    elsif event.type = 'grant.used' then
      update grants set last_used_at = event.at, uses = uses + 1 where id = (event.data->>'grant_id')::uuid;
    end if;
  end $$;
`;

/**
 * The hash is made here because `seq`, `at` and `prev_hash` are known only under the head's lock.
 * Each statement is planned once a connection. Sequential scans are off because the tables may be small at that time.
 */
const appending = `
  drop function append_events;

  create function append_events(tenant uuid, fence bigint, tightens boolean, drafts jsonb, waits boolean) returns json
  language plpgsql set role = gatehouse_app set plan_cache_mode = force_generic_plan set enable_seqscan = off as $$
  declare
    head heads;
    draft record;
    event events;
    stamp text;
    repeated boolean := false;
    repeats uuid[];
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
    if head.epoch <> fence then return '{"refused": "stale"}'; end if;
    head.at := greatest(head.at, date_trunc('milliseconds', clock_timestamp()));
    stamp := to_char(head.at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');

    for draft in select * from jsonb_to_recordset(drafts) as (id uuid, type text, version integer, stream text, actor text,
      data jsonb, salt text, digest text, follows boolean, key text, fingerprint text, traceparent text)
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
      event := row(tenant, head.seq, draft.id, head.at, draft.version, draft.type, draft.stream, draft.actor::jsonb,
        draft.data, draft.salt, draft.digest, head.hash,
        encode(sha256(convert_to('{"actor":' || draft.actor || ',"at":"' || stamp || '","digest":"' || draft.digest
          || '","id":"' || draft.id::text || '","prev_hash":"' || head.hash || '","seq":' || head.seq::text
          || ',"type":"' || draft.type || '","version":' || draft.version::text || '}', 'UTF8')), 'hex'))::events;
      head.hash := event.hash;
      appended := appended || event;
      if draft.type = 'decision.made' then
        decided := decided || decision_of(event);
      else
        owed := owed || array(select job from project_event(event, draft.traceparent) as job);
      end if;
    end loop;

    with logged as (insert into events select * from unnest(appended)),
      indexed as (insert into decisions select * from unnest(decided))
    update heads set seq = head.seq, hash = head.hash, at = head.at, epoch = epoch + tightens::integer where tenant_id = tenant;
    return json_build_object('at', stamp, 'first_seq', head.seq - cardinality(appended) + 1, 'repeats', repeats, 'owed', owed);
  end $$;
`;

export const append = projections + appending;
