/** Which other grants allow some of what one grant does, so that revoking it alone does not end that. */
import { sql, type Expression } from 'kysely';
import { Refusal } from '#contract';
import { fromEvents, readEventsOf, type Db } from '#platform';
import type { Caller } from '#tenancy';
import { itsOpening } from '../repository.js';
import { grantCreated } from './events.js';

type Text = Expression<unknown> | string;

/** Whether an exact grant lies within a grant of the same rule. Once its decision is erased, it is taken to. */
const liesWithin = (approvalId: Text, exact: Text, rule: Text) => sql<boolean>`coalesce((
  select ${fromEvents(itsOpening, sql`data->'questions'`)} @> jsonb_build_array(
    jsonb_build_object('covers', jsonb_build_object('exact', ${exact}::text, 'rule', ${rule}::text)))
  from approvals where tenant_id = current_tenant() and approvals.id = ${approvalId}), true)`;

/** The condition on `grants`. The terms are read from the log, so the grant itself may have ended. */
export async function overlapping(db: Db, caller: Caller, id: string) {
  const [created] = await readEventsOf(db, grantCreated, { id });
  if (!created || (caller.fleet ?? created.data.fleet) !== created.data.fleet)
    throw new Refusal('not-found', 'There is no such grant.');

  const { approval_id, fleet, rule, scope, cover, session } = created.data;
  const theirs = sql.ref('grants.cover');
  const nested =
    scope === 'exact'
      ? liesWithin(approval_id, cover, theirs)
      : liesWithin(sql.ref('grants.approval_id'), theirs, cover);
  const sharesAgents = session
    ? sql`session is null or (session = ${session.name} and key_id = ${session.key_id})`
    : sql`true`;
  return sql<boolean>`id <> ${id} and fleet = ${fleet} and rule = ${rule} and (${sharesAgents})
    and (cover = ${cover} or (scope <> ${scope} and ${nested}))`;
}
