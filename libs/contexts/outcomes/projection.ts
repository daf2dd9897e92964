/** Rebuilds and erases the tables of outcomes and discrepancies. */
import { sql } from 'kysely';
import { eventRow, fromEvents, type Db, type Projection } from '#platform';
import { discrepancyFound, outcomeReported } from './events.js';

export const outcomesProjection: Projection = {
  tables: ['discrepancies'],
  inDatabase: [discrepancyFound],
  handlers: [],
  /** Rows are found by their decision, whose outcome may be in a later span. So only those that the log contradicts are deleted. */
  async reindex(db, span) {
    const reported = { types: [outcomeReported], where: sql`data is not null` };
    const fromLog = fromEvents({ ...reported, seq: sql.ref('outcomes.seq') }, sql`outcome_of(${eventRow})`);
    await sql`delete from outcomes
      where tenant_id = current_tenant() and decision_seq between ${span.first} and ${span.last}
        and row(outcomes.*)::outcomes is distinct from ${fromLog}`.execute(db);
    await sql`insert into outcomes ${fromEvents({ ...reported, span }, sql`(outcome_of(${eventRow})).*`)}
      on conflict do nothing`.execute(db);
  },
};

/** For an erasure of these events. */
export async function forgetOutcomes(db: Db, seqs: readonly number[]): Promise<void> {
  await sql`delete from outcomes where tenant_id = current_tenant() and decision_seq = any(${seqs})`.execute(db);
  await sql`delete from discrepancies where tenant_id = current_tenant() and seq = any(${seqs})`.execute(db);
}
