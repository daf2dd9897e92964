/** The root keys after the first. They share its row, so the grants that an operator has given on `root_key` cover them. */
export const keyRing = `
  alter table root_key add column later jsonb not null default '[]';

  -- A worker of the first release would take a checkpoint that a later key signed for a forgery. It names no format.
  create policy readable_format on checkpoints as restrictive for select
    using (case when current_setting('gatehouse.format', true) <> '' then true else reads_tenant_format() end);
`;
