/** Mining runs, what the last one found, and dismissals. */
import { isolated } from './isolation.js';

export const suggestions = `
  create table suggestion_runs (
    tenant_id uuid not null default current_tenant(),
    id uuid not null,
    seq bigint not null,
    status text not null default 'pending',
    created_at timestamptz not null,
    finished_at timestamptz,
    through_seq bigint,
    primary key (tenant_id, id),
    unique (tenant_id, seq)
  );
  create index suggestion_runs_waiting on suggestion_runs (tenant_id, seq) where status = 'pending';
  ${isolated('suggestion_runs')}

  create table suggestions (
    tenant_id uuid not null default current_tenant(),
    id text not null,
    fleet text,
    quotes bigint[] not null,
    mined jsonb not null,
    primary key (tenant_id, id)
  );
  ${isolated('suggestions')}

  create table dismissed_suggestions (
    tenant_id uuid not null default current_tenant(),
    id text not null,
    fleet text,
    primary key (tenant_id, id)
  );
  ${isolated('dismissed_suggestions')}
`;
