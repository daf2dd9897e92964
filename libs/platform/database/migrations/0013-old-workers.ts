/**
 * A worker sends a notification and then records it, and an old one cannot record for a tenant of a newer format. It would
 * send again at every attempt, so it is refused the channel's tokens instead. The first release names no format.
 */
export const oldWorkers = `
  create function reads_tenant_format() returns boolean language plpgsql stable as $$ begin
    perform require_format(format, coalesce(nullif(current_setting('gatehouse.format', true), '')::integer, 1))
    from heads where tenant_id = current_tenant();
    return true;
  end $$;

  create policy readable_format on channel_secrets as restrictive for select using ((select reads_tenant_format()));
`;
