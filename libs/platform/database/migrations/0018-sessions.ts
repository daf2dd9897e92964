/** An index of what decisions left for their sessions to remember. No earlier decision left anything, so none is read. */
import { isolated } from './isolation.js';

export const sessions = `
  create table session_notes (
    tenant_id uuid not null,
    -- A digest of the key that asked, the session and the topic.
    topic bytea not null,
    seq bigint not null,
    position smallint not null,
    approval_id uuid,
    note jsonb not null,
    primary key (tenant_id, topic, seq, position)
  );
  create index session_notes_in_order on session_notes (tenant_id, seq);
  alter table session_notes alter tenant_id set (n_distinct = 10);
  ${isolated('session_notes')}

  create function session_topic(asker text, session text, topic text) returns bytea language sql stable
    return substr(sha256(convert_to(asker || length(session)::text || ':' || session || topic, 'UTF8')), 1, 16);

  create function notes_of(event events) returns setof session_notes language sql stable as $$
    select event.tenant_id,
      session_topic(event.actor->>'key_id', coalesce(event.data->>'session_digest', event.data#>>'{request,session}'), note->>'topic'),
      event.seq, position::smallint, (event.data#>>'{approval,id}')::uuid, note
    from jsonb_array_elements(event.data->'notes') with ordinality as notes(note, position)
  $$;

  create function index_notes() returns trigger language plpgsql as $$ begin
    insert into session_notes select * from notes_of(new);
    return new;
  end $$;

  -- Before the insert, where the data has not been compressed yet.
  create trigger index_notes before insert on events
    for each row when (new.data ? 'notes' and new.type = 'decision.made') execute function index_notes();

  -- The newest notes on each topic. What an ask left counts once it is approved, and its note of denial once it is not.
  create function find_notes(tenant uuid, asker text, session text, topics text[], limits integer[], before bigint) returns json
  language plpgsql set role = gatehouse_app set plan_cache_mode = force_generic_plan set enable_seqscan = off as $$
  declare
    confined text := set_config('gatehouse.tenant', tenant::text, true);
  begin
    return (
      select json_agg(note || jsonb_build_object('seq', seq) order by seq, position)
      from unnest(topics, limits) as wanted(name, most), lateral (
        select note, seq, position from session_notes
        where tenant_id = tenant and topic = session_topic(asker, session, name) and seq < before
          and (approval_id is null or (
            select case when name = 'denied' then status in ('denied', 'expired') else status = 'approved' end
            from approvals where tenant_id = tenant and id = approval_id))
        order by seq desc, position desc limit most) as newest);
  end $$;
`;
