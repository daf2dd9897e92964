/** A narrow index of decisions for search and summaries. A trigger keeps it, so an append stays one round trip. */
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

  create function index_decisions(first bigint, last bigint) returns void language plpgsql as $$ begin
    insert into decisions
    select tenant_id, seq, at, data->>'fleet', coalesce(data#>>'{request,agent}', actor->>'id'),
      data#>>'{request,action,kind}', data->>'verdict', data#>>'{rule,id}'
    from events
    where tenant_id = current_tenant() and seq between first and last and type = 'decision.made' and data is not null;
  end $$;

  create function index_new_decisions() returns trigger language plpgsql as $$ begin
    perform index_decisions(old.seq + 1, new.seq);
    return null;
  end $$;

  create trigger index_decisions after update of seq on heads for each row execute function index_new_decisions();
`;
