/** Plans that hold for a tenant of any size, requests that one answer settles together, and grants that must not stand. */

/**
 * Statistics say that a tenant which is newer than they are has one row. Every index then looks equally good, and even a
 * look-up by key may read all of the tenant's rows. So the planner is not shown which tenant it is: it never evaluates a
 * comparison of rows. It is told instead to expect a tenth of each table, or the largest tenant's share if that is less.
 */
const planning = `
  create or replace function current_tenant() returns uuid language sql stable
    return case when (0, 0) < (0, 1) then nullif(current_setting('gatehouse.tenant', true), '')::uuid end;

  do $$
  declare
    name regclass;
  begin
    foreach name in array '{events, decisions, approvals, grants, keys, credentials, idempotency_keys}'::regclass[] loop
      execute format('alter table %s alter tenant_id set (n_distinct = 10)', name);
      -- Analysing an empty table would make the planner count on its staying empty.
      if (select reltuples > 0 from pg_class where oid = name) then execute format('analyze %s (tenant_id)', name); end if;
    end loop;
  end $$;
`;

const requests = `
  alter table approvals
    add column fingerprint text,
    -- Of its first question. Grants that cover all of a request cover one of these.
    add column first_covers text[],
    add column answered_with uuid;
  create index approvals_by_fingerprint on approvals (tenant_id, fingerprint, seq)
    where status = 'pending' and fingerprint is not null;

  create or replace function open_approval(event events, traceparent text) returns setof owed_jobs language plpgsql as $$
  declare
    expiry timestamptz := event.at + floor((event.data->>'timeout')::float * 1000) * interval '1 millisecond';
    covers jsonb := event.data#>'{questions,0,covers}';
    -- An event of the first release has no fingerprint, and gives the same row whenever it is projected.
    first_covers text[] := case when event.data->'fingerprint' is not null then
      array_remove(array[covers->>'exact', covers->>'rule'], null) end;
  begin
    insert into approvals (id, seq, decision_id, fleet, key_id, created_at, expires_at, fingerprint, first_covers)
    values (event.id, event.seq, (event.data->>'decision_id')::uuid, event.data->>'fleet', (event.actor->>'key_id')::uuid,
      event.at, expiry, event.data->>'fingerprint', first_covers);
    insert into owed_jobs (name, subject, due_at, traceparent) values ('expire-approval', event.id, expiry, traceparent);
    return query
      insert into owed_jobs (name, subject, due_at, traceparent)
      select 'notify', id || ':' || event.id, event.at, traceparent
      from channels where not disabled and (fleet is null or fleet = event.data->>'fleet')
      returning *;
  end $$;
`;

/**
 * The first release lets a fleet's approver grant all of a rule that the organisation set, and keeps the session grants
 * of a revoked key. The database itself leaves both out, since a replica of that release may still be running.
 */
const grants = `
  alter table grants add column void boolean not null default false;
  create index grants_in_order on grants (tenant_id, seq);
  create index grants_by_key on grants (tenant_id, key_id) where key_id is not null;
  create index keys_of_people_revoked on keys (tenant_id, revoked_at) where revoked_at is not null and role <> 'agent';

  create function lifts_organisation_rule(given grants) returns boolean language plpgsql stable as $$
  declare
    giver uuid := (select actor->>'key_id' from events where tenant_id = given.tenant_id and seq = given.seq);
    decision uuid := (select decision_id from approvals where tenant_id = given.tenant_id and id = given.approval_id);
  begin
    return given.rule <> 'policy.default'
      and exists (select from keys where tenant_id = given.tenant_id and id = giver and fleet is not null)
      and exists (
        select from jsonb_to_recordset((select data->'findings' from events where tenant_id = given.tenant_id and id = decision))
          as finding(rule text, source text, cleared jsonb)
        where rule = given.rule and cleared is null and source <> 'builtin' and source not like 'fleet:%');
  end $$;

  create function mark_void_grant() returns trigger language plpgsql as $$ begin
    new.void := lifts_organisation_rule(new);
    return new;
  end $$;
  create trigger mark_void before insert on grants for each row when (new.scope = 'rule') execute function mark_void_grant();

  do $$
  declare
    tenant uuid;
  begin
    perform set_config('gatehouse.directory', 'on', true);
    for tenant in select tenant_id from heads loop
      perform set_config('gatehouse.tenant', tenant::text, true);
      update grants set void = true where tenant_id = tenant and case when scope = 'rule' then lifts_organisation_rule(grants) end;
      -- The first release caches grants under this number.
      if found then update heads set epoch = epoch + 1 where tenant_id = tenant; end if;
    end loop;
    perform set_config('gatehouse.directory', '', true), set_config('gatehouse.tenant', '', true);
  end $$;

  create or replace view standing_grants with (security_invoker) as
    select * from grants
    where not void and (expires_at is null or expires_at > now())
      and (idle is null or coalesce(last_used_at, created_at) + idle * interval '1 second' > now())
      and (key_id is null or (select revoked_at from keys where tenant_id = grants.tenant_id and id = grants.key_id) is null);
`;

export const answering = requests + grants + planning;
