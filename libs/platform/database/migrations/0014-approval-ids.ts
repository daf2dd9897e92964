/** A row of `decisions` names its approval, so that nothing depends on the approval being the next event in the log. */
export const approvalIds = `
  -- An append that had got past the head would go on to insert a row that it made without the new column.
  lock table heads in exclusive mode;

  alter table decisions add column approval_id uuid;

  create or replace function decision_of(event events) returns decisions language sql immutable
    return row(event.tenant_id, event.seq, event.at, event.data->>'fleet', coalesce(event.data#>>'{request,agent}', event.actor->>'id'),
      event.data#>>'{request,action,kind}', event.data->>'verdict', event.data#>>'{rule,id}',
      (event.data#>>'{approval,id}')::uuid)::decisions;

  -- One look-up by key for each approval, so that the time does not grow with the length of the log.
  do $$
  declare
    tenant uuid;
    approval record;
  begin
    perform set_config('gatehouse.directory', 'on', true);
    for tenant in select tenant_id from heads loop
      perform set_config('gatehouse.tenant', tenant::text, true);
      for approval in select id, decision_id from approvals where tenant_id = tenant loop
        update decisions set approval_id = approval.id
        where tenant_id = tenant and seq = (select seq from events where tenant_id = tenant and id = approval.decision_id);
      end loop;
    end loop;
    perform set_config('gatehouse.directory', '', true), set_config('gatehouse.tenant', '', true);
  end $$;
`;
