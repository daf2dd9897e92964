/** What agents report after their calls, the discrepancies that this shows, and the indexes of a search. */
import { isolated } from './isolation.js';

/** Names are indexed by a hash of eight bytes, which keeps the row and its indexes narrow. */
const decisions = `
  -- An append that had got past the head would go on to insert a row that it made without the new columns.
  lock table heads in exclusive mode;

  create function name_hash(name text) returns bigint language sql immutable return hashtextextended(name, 0);

  alter table decisions add column key bigint, add column session bigint, add column call bigint;
  create index decisions_by_key on decisions (tenant_id, key, seq) where key is not null;
  create index decisions_by_session on decisions (tenant_id, session, seq) where session is not null;
  create index decisions_by_call on decisions (tenant_id, call, seq) where call is not null;
  create index decisions_by_would on decisions (tenant_id, would, seq) where would is not null;
  create index decisions_handed_over on decisions (tenant_id, seq) where verdict = 'ask' and approval_id is null;

  create or replace function decision_of(event events) returns decisions language sql immutable
    return row(event.tenant_id, event.seq, event.at, event.data->>'fleet', coalesce(event.data#>>'{request,agent}', event.actor->>'id'),
      event.data#>>'{request,action,kind}', event.data->>'verdict', event.data#>>'{rule,id}',
      (event.data#>>'{approval,id}')::uuid, event.data#>>'{would,verdict}', name_hash(event.actor->>'id'),
      name_hash(coalesce(event.data->>'session_digest', event.data#>>'{request,session}')),
      name_hash((event.actor->>'key_id') || coalesce(event.data->>'call_digest', event.data#>>'{request,call_id}')))::decisions;
`;

/** A trigger fills it, since a replica of the first release may still be settling approvals. */
const approvalTerms = `
  create table approval_terms (
    tenant_id uuid not null,
    term text not null,
    decision_seq bigint not null,
    primary key (tenant_id, term, decision_seq)
  );
  create index approval_terms_in_order on approval_terms (tenant_id, decision_seq);
  ${isolated('approval_terms')}

  create function index_approval(approval approvals) returns void language plpgsql set enable_seqscan = off as $$
  declare
    decided bigint := (select seq from events where tenant_id = approval.tenant_id and id = approval.decision_id);
    answerer text := case when approval.choice is not null then approval.answered_by->>'id' end;
  begin
    insert into approval_terms
    select approval.tenant_id, term, decided
    from (select 'status:' || nullif(approval.status, 'pending')
      union select 'by:' || lower(unnest(approval.approvers || answerer))) as terms(term)
    where term is not null
    on conflict do nothing;
  end $$;

  create function index_answered_approval() returns trigger language plpgsql as $$ begin
    perform index_approval(new);
    return null;
  end $$;
  create trigger index_answers after update of status, approvers on approvals
    for each row execute function index_answered_approval();
`;

/** There can be very many earlier decisions, so a job indexes those. Approvals are few. */
const earlier = `
  do $$
  declare
    head heads;
  begin
    perform set_config('gatehouse.directory', 'on', true);
    for head in select * from heads loop
      perform set_config('gatehouse.tenant', head.tenant_id::text, true);
      perform index_approval(approvals) from approvals where tenant_id = head.tenant_id;
      insert into owed_jobs (tenant_id, name, subject, due_at)
      select head.tenant_id, 'index-decisions', head.seq, now() where exists (select from decisions where tenant_id = head.tenant_id);
    end loop;
    perform set_config('gatehouse.directory', '', true), set_config('gatehouse.tenant', '', true);
  end $$;
`;

const outcomes = `
  create table outcomes (
    tenant_id uuid not null,
    decision_seq bigint not null,
    seq bigint not null,
    at timestamptz not null,
    exit_code bigint,
    status text not null,
    primary key (tenant_id, decision_seq, seq)
  );
  create index outcomes_by_status on outcomes (tenant_id, status, decision_seq) where status <> 'ran';
  alter table outcomes alter tenant_id set (n_distinct = 10);
  ${isolated('outcomes')}

  create function outcome_of(event events) returns outcomes language sql immutable
    return row(event.tenant_id, (event.data->>'decision_seq')::bigint, event.seq, event.at,
      (event.data->>'exit_code')::bigint, event.data->>'status')::outcomes;

  create table discrepancies (
    tenant_id uuid not null default current_tenant(),
    seq bigint not null,
    at timestamptz not null,
    decision_seq bigint,
    key bigint not null,
    session bigint,
    kind text not null,
    fleet text not null,
    primary key (tenant_id, seq)
  );
  create index discrepancies_by_decision on discrepancies (tenant_id, decision_seq) where decision_seq is not null;
  create index discrepancies_by_kind on discrepancies (tenant_id, kind, seq);
  create index discrepancies_by_key on discrepancies (tenant_id, key, seq);
  create index discrepancies_by_session on discrepancies (tenant_id, session, seq) where session is not null;
  alter table discrepancies alter tenant_id set (n_distinct = 10);
  ${isolated('discrepancies')}

  -- Returns the jobs that are due at once: an alert for each channel of the fleet that is not kept for some groups.
  create function record_discrepancy(event events, traceparent text) returns setof owed_jobs language plpgsql as $$ begin
    insert into discrepancies (seq, at, decision_seq, key, session, kind, fleet)
    values (event.seq, event.at, (event.data->>'decision_seq')::bigint, name_hash(event.actor->>'id'),
      name_hash(coalesce(event.data->>'session_digest', event.data->>'session')),
      event.data->>'kind', event.data->>'fleet');
    return query
      insert into owed_jobs (name, subject, due_at, traceparent)
      select 'alert', id || ':' || event.id, event.at, traceparent
      from channels where not disabled and groups = '[]' and (fleet is null or fleet = event.data->>'fleet')
      returning *;
  end $$;

  create or replace function project_event(event events, traceparent text) returns setof owed_jobs language plpgsql as $$ begin
    if event.type in ('outcome.reported', 'discrepancy.found') and event.data ? 'decision_seq' then
      perform from decisions where tenant_id = event.tenant_id and seq = (event.data->>'decision_seq')::bigint;
      if not found then
        raise 'the decision has been erased' using errcode = 'foreign_key_violation', constraint = 'decision_kept';
      end if;
    end if;
    if event.type = 'outcome.reported' then
      insert into outcomes select * from outcome_of(event);
    elsif event.type = 'approval.opened' then
      return query select * from open_approval(event, traceparent);
    elsif event.type = 'grant.used' then
      update grants set last_used_at = event.at, uses = uses + 1 where id = (event.data->>'grant_id')::uuid;
    elsif event.type = 'discrepancy.found' then
      return query select * from record_discrepancy(event, traceparent);
    end if;
  end $$;

  create or replace function allow_only_erasure() returns trigger language plpgsql as $$
  declare
    erased events := old;
  begin
    erased.data := null;
    erased.salt := null;
    if new is distinct from erased or old.type !~ '^(decision|approval|outcome|discrepancy)[.]' then
      raise 'the event log is append-only' using errcode = 'insufficient_privilege';
    end if;
    if not exists (select from heads join events using (tenant_id, seq) where tenant_id = old.tenant_id and type like 'erasure.%') then
      raise 'the event log is append-only: an erasure must be recorded first' using errcode = 'insufficient_privilege';
    end if;
    return new;
  end $$;
`;

/**
 * One key's decisions on a call, newest first, each with what has become of it. `calls` and `sessions` are the names that
 * each may be recorded under. An id may have been used very often, and an action may be megabytes, so it reads at most
 * `most` decisions and `most_bytes`, and says whether it was cut short.
 */
const lookup = `
  create function find_call(tenant uuid, asker text, decision uuid, calls text[], sessions text[], most integer, most_bytes integer)
  returns json language plpgsql set role = gatehouse_app set plan_cache_mode = force_generic_plan set enable_seqscan = off as $$
  declare
    confined text := set_config('gatehouse.tenant', tenant::text, true);
    wanted bigint[] := array(select name_hash(name) from unnest(sessions) as name);
    seqs bigint[];
    decided bigint;
    event record;
    outcome outcomes;
    matches json[] := '{}';
    bytes integer := 0;
    earlier_uses integer := 0;
    cut_short boolean := false;
  begin
    if decision is not null then
      seqs := array(select seq from events where tenant_id = tenant and id = decision);
    else
      select coalesce(array_agg(seq order by seq desc) filter (where sessions is null or session is null or session = any(wanted)), '{}'),
        count(*) >= most
      into seqs, cut_short
      from unnest(calls) as name, lateral (
        select seq, session from decisions where tenant_id = tenant and call = name_hash(asker || name)
        order by seq desc limit most) as newest;
    end if;

    foreach decided in array seqs loop
      select * into outcome from outcomes where tenant_id = tenant and decision_seq = decided
      order by status = 'skipped', seq limit 1;
      -- What was reported before the id was last asked about is another call. A few are read, for a report that is repeated late.
      if outcome.seq < seqs[1] then earlier_uses := earlier_uses + 1; end if;
      if earlier_uses > 4 then
        cut_short := false;
        exit;
      end if;

      -- The stored size is free to read, but says little of a value that was compressed.
      select id, data, case when pg_column_compression(data) is null then pg_column_size(data) else octet_length(data::text) end as size
      into event from events
      where tenant_id = tenant and seq = decided and type = 'decision.made' and actor->>'key_id' = asker;
      continue when not found;
      if event.data is null then return '{"decisions": [], "erased": true}'; end if;
      bytes := bytes + event.size;
      if bytes > most_bytes then
        cut_short := true;
        exit;
      end if;
      matches := matches || json_build_object('id', event.id, 'seq', decided, 'verdict', event.data->'verdict',
        'action', event.data#>'{request,action}', 'lossy', event.data->'lossy', 'digests', event.data->'digests',
        'agent', event.data#>'{request,agent}', 'call_id', event.data#>'{request,call_id}',
        'session', event.data#>'{request,session}', 'session_digest', event.data->'session_digest',
        'approval', (select json_build_object('id', id, 'status', status, 'settled_seq', settled_seq) from approvals
          where tenant_id = tenant and id = (event.data#>>'{approval,id}')::uuid),
        'outcome', case when outcome.seq is not null then json_build_object('status', outcome.status, 'exit_code', outcome.exit_code) end,
        'discrepancies', array(select kind from discrepancies where tenant_id = tenant and decision_seq = decided));
    end loop;

    -- An id can be used again, so an erasure speaks for it only for a day.
    return json_build_object('decisions', matches, 'cut_short', cut_short, 'erased', exists (
      select from unnest(calls) as name, lateral (
        select at, data from events where tenant_id = tenant and stream = 'erased-call:' || name order by seq desc limit most) as erasure
      where at > now() - interval '1 day' and coalesce(data->>'session_digest' = any(sessions), true)
        and (select actor->>'key_id' from events where tenant_id = tenant and id = (erasure.data->>'decision_id')::uuid) = asker));
  end $$;
`;

export const reports = decisions + approvalTerms + earlier + outcomes + lookup;
