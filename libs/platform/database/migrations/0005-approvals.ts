/** Approvals, grants and pairings. The text of a request stays in its events, so erasing those erases it everywhere. */
import { isolated } from './isolation.js';

export const approvals = `
  create table approvals (
    tenant_id uuid not null default current_tenant(),
    id uuid not null,
    seq bigint not null,
    decision_id uuid not null,
    fleet text not null,
    key_id uuid,
    status text not null default 'pending',
    created_at timestamptz not null,
    expires_at timestamptz not null,
    settled_at timestamptz,
    settled_seq bigint,
    choice text,
    answered_by jsonb,
    primary key (tenant_id, id),
    unique (tenant_id, seq),
    unique (tenant_id, decision_id)
  );
  create index approvals_by_status on approvals (tenant_id, status, seq);
  ${isolated('approvals')}

  create table grants (
    tenant_id uuid not null default current_tenant(),
    id uuid not null,
    seq bigint not null,
    approval_id uuid not null,
    fleet text not null,
    rule text not null,
    scope text not null,
    cover text not null,
    key_id uuid,
    session text,
    idle integer,
    owner text not null,
    created_at timestamptz not null,
    expires_at timestamptz,
    last_used_at timestamptz,
    uses integer not null default 0,
    primary key (tenant_id, id)
  );
  create index grants_by_cover on grants (tenant_id, cover);
  ${isolated('grants')}

  create view standing_grants with (security_invoker) as
    select * from grants
    where (expires_at is null or expires_at > now())
      and (idle is null or coalesce(last_used_at, created_at) + idle * interval '1 second' > now());
  grant select on standing_grants to gatehouse_app;

  create table pairings (
    tenant_id uuid not null default current_tenant(),
    id uuid not null,
    seq bigint not null,
    platform text not null,
    user_id text not null,
    fleet text,
    paired_at timestamptz not null,
    primary key (tenant_id, id)
  );
  create index pairings_by_user on pairings (tenant_id, platform, user_id);
  ${isolated('pairings')}
`;
