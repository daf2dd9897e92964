/** Policy revisions, and the parts of their files. */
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

  create table policy_file_parts (
    tenant_id uuid not null default current_tenant(),
    digest text not null,
    seq bigint not null,
    primary key (tenant_id, digest)
  );
  ${isolated('policy_file_parts')}
`;
