/** The channels that approvals are sent to, and what each has been told. */
import { isolated } from './isolation.js';

export const notifications = `
  create table channels (
    tenant_id uuid not null default current_tenant(),
    id uuid not null,
    kind text not null,
    name text not null,
    fleet text,
    target text not null,
    approvers jsonb not null,
    created_at timestamptz not null,
    last_error text,
    disabled boolean not null default false,
    primary key (tenant_id, id)
  );
  ${isolated('channels')}

  -- Not a projection: tokens stay out of the log, encrypted.
  create table channel_secrets (
    tenant_id uuid not null default current_tenant(),
    channel_id uuid not null,
    sealed text not null,
    primary key (tenant_id, channel_id)
  );
  ${isolated('channel_secrets')}

  create table notifications (
    tenant_id uuid not null default current_tenant(),
    approval_id uuid not null,
    channel_id uuid not null,
    message text not null,
    primary key (tenant_id, approval_id, channel_id)
  );
  ${isolated('notifications')}
`;
