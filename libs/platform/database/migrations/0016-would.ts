/** A row of `decisions` says what monitored rules would have answered. No earlier decision has that, so none is read. */
export const would = `
  -- An append that had got past the head would go on to insert a row that it made without the new column.
  lock table heads in exclusive mode;

  alter table decisions add column would text;

  create or replace function decision_of(event events) returns decisions language sql immutable
    return row(event.tenant_id, event.seq, event.at, event.data->>'fleet', coalesce(event.data#>>'{request,agent}', event.actor->>'id'),
      event.data#>>'{request,action,kind}', event.data->>'verdict', event.data#>>'{rule,id}',
      (event.data#>>'{approval,id}')::uuid, event.data#>>'{would,verdict}')::decisions;
`;
