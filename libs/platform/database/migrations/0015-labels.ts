/** Labels on fleets and keys, and a key's owner. The defaults serve the rows that old replicas go on inserting. */
export const labels = `
  alter table fleets add column labels jsonb not null default '{}';
  alter table keys add column owner text, add column labels jsonb not null default '{}';
`;
