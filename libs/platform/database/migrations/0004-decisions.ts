/** A narrow index of decisions for search and summaries. Appending keeps it up: see 0009. */
import { isolated } from './isolation.js';

export const decisions = `
  create table decisions (
    tenant_id uuid not null,
    seq bigint not null,
    at timestamptz not null,
    fleet text not null,
    agent text not null,
    kind text not null,
    verdict text not null,
    rule text,
    primary key (tenant_id, seq)
  );
  create index decisions_by_rule on decisions (tenant_id, rule, seq) where rule is not null;
  create index decisions_by_verdict on decisions (tenant_id, verdict, seq) where verdict <> 'allow';
  ${isolated('decisions')}

  create function decision_of(event events) returns setof decisions language sql immutable as $$
    select event.tenant_id, event.seq, event.at, event.data->>'fleet', coalesce(event.data#>>'{request,agent}', event.actor->>'id'),
      event.data#>>'{request,action,kind}', event.data->>'verdict', event.data#>>'{rule,id}'
    where event.type = 'decision.made' and event.data is not null
  $$;

  create function index_new_decisions() returns trigger language plpgsql as $$ begin
    insert into decisions select decision.* from appended, decision_of(appended) as decision;
    return null;
  end $$;

  create trigger index_decisions after insert on events referencing new table as appended
    for each statement execute function index_new_decisions();
`;
