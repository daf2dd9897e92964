/** Which exports hold which decisions. An erasure withdraws by this, and every preview of one reads it. */
import { sql, type Expression } from 'kysely';
import { approvalOutcomes, approvalStream } from '#approvals';
import { discrepancyRows } from '#outcomes';
import { fromEvents, type Db } from '#platform';
import { allCalls } from '../decisions/repository.js';

/** A condition on a row of `allCalls`, under the name `decisions`. */
export type Decisions = Expression<boolean>;

/**
 * For a row of `exports`: the time of the oldest of these decisions that it holds. One from before its range counts too if
 * the file has an event of its approval: a `jsonl` has them all, an `ocsf` has the outcome, and a `csv` has none.
 * So does one whose discrepancy is in the file.
 */
export function oldestHeld(decisions: Decisions) {
  const wanted = sql`(${decisions}) and (exports.fleet is null or exports.fleet = decisions.fleet)`;
  const held = {
    stream: sql`${approvalStream('')}::text || approval.id::text`,
    where: sql`seq between exports.first_seq and exports.last_seq and (exports.format = 'jsonl' or seq = approval.settled_seq)`,
  };
  // A sub-select, since a join could be planned as a pass over the decisions for each approval.
  const decidedEarlier = sql`(select at from decisions
    where tenant_id = current_tenant() and decisions.seq = approval.decision_seq and decisions.seq < exports.first_seq and ${wanted})`;
  const behindDiscrepancy = sql`(select at from ${allCalls} as decisions
    where decisions.seq = coalesce(discrepancy.decision_seq, discrepancy.seq) and ${wanted})`;
  return sql<Date | null>`least(
    (select min(${behindDiscrepancy}) from ${discrepancyRows}
      where exports.format <> 'csv' and discrepancy.seq between exports.first_seq and exports.last_seq),
    (select min(${decidedEarlier}) from ${approvalOutcomes}
      where exports.format <> 'csv' and exports.first_seq > 1 and approval.settled_seq >= exports.first_seq
        and exists ${fromEvents(held, sql`seq`)}),
    (select at from decisions
      where tenant_id = current_tenant() and decisions.seq between exports.first_seq and exports.last_seq and ${wanted}
      order by decisions.seq limit 1))`;
}

export const holdsAny = (decisions: Decisions) => sql<boolean>`${oldestHeld(decisions)} is not null`;

/** Those that are stored, and those that are being written, which must start again. */
export async function exportsHolding(db: Db, decisions: Decisions): Promise<string[]> {
  const rows = await db
    .selectFrom('exports')
    .select('id')
    .where('status', 'in', ['pending', 'done'])
    .where(holdsAny(decisions))
    .execute();
  return rows.map(({ id }) => id);
}
