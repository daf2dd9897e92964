/** The ruleset that a tenant has while its policy names none. The default serves older tenants, and old replicas. */
export const ruleset = `
  alter table tenants add column ruleset integer not null default 1;
`;
