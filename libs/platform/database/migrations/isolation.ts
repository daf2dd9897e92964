/** The SQL that puts a table under row-level security. Released migrations contain it, so it never changes. */
export const isolated = (table: string, privileges = 'select, insert, update, delete'): string => `
  alter table ${table} enable row level security, force row level security;
  create policy own_tenant on ${table} using (tenant_id = current_tenant());
  grant ${privileges} on ${table} to gatehouse_app;
`;

/** Lets the operator and the workers list a table across tenants. */
export const listed = (table: string): string => `
  create policy directory on ${table} for select using (current_setting('gatehouse.directory', true) = 'on');
`;
