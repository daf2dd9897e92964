/** Policy revisions. */
import { isolated } from './isolation.js';

export const publishing = `
  create table policy_revisions (
    tenant_id uuid not null default current_tenant(),
    revision integer not null,
    layer text not null,
    seq bigint not null,
    digest text not null,
    primary key (tenant_id, revision)
  );
  create index policy_revisions_by_layer on policy_revisions (tenant_id, layer, revision);
  ${isolated('policy_revisions')}
`;
