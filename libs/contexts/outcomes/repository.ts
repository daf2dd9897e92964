/** What other contexts may know of outcomes and discrepancies, for their searches, reports, messages and erasures. */
import { expressionBuilder, sql, type Expression } from 'kysely';
import type { Action, Discrepancy, DiscrepancyKind, Execution, ExecutionStatus } from '#contract';
import {
  firstSeqAt,
  fromEvents,
  parseEvent,
  readStoredEvents,
  type Db,
  type RecordedEvent,
  type StoredEvent,
  type Tables,
} from '#platform';
import { discrepancyFound, type Found } from './events.js';

/** To query under the name `discrepancy`. Postgres plans it as it would the table. */
export const discrepancyRows = expressionBuilder<Tables>().selectFrom('discrepancies').selectAll().as('discrepancy');

/** Of a decision's outcomes, the first in this order counts. */
const byWeight = sql`status = 'skipped', seq`;

/** A sub-select of a decision's `ExecutionStatus`, which is null without a report. */
export const executionStatusOf = (decisionSeq: Expression<unknown>) =>
  sql<ExecutionStatus | null>`(select status from outcomes
    where tenant_id = current_tenant() and decision_seq = ${decisionSeq} order by ${byWeight} limit 1)`;

/** A query for the `seq` of the decisions that were ever reported with this status. */
export const decisionsByExecution = (status: ExecutionStatus) =>
  sql<{
    seq: number;
  }>`select decision_seq as seq from outcomes where tenant_id = current_tenant() and status = ${sql.lit(status)}`;

/** Outcomes are not indexed by their own place in the log, so only those of the last so many events are looked for. */
const outcomesLookedAt = 10_000;

/** The `seq` of each decision up to the event `seq` that has an outcome or a discrepancy after it. */
export async function findReportedAfter(db: Db, seq: number): Promise<number[]> {
  const straddles = sql`decision_seq <= ${seq} and seq > ${seq}`;
  const { rows } = await sql<{ decision_seq: number }>`
    select decision_seq from discrepancies where tenant_id = current_tenant() and ${straddles}
    union select decision_seq from outcomes
    where tenant_id = current_tenant() and ${straddles} and decision_seq > ${seq - outcomesLookedAt}`.execute(db);
  return rows.map(({ decision_seq }) => decision_seq);
}

export interface Aftermath {
  execution: Execution | null;
  discrepancies: DiscrepancyKind[];
  /** Those of the events behind both. */
  seqs: number[];
}

/** What has been reported on each of these decisions, by its `seq`. */
export async function findAftermaths(db: Db, decisions: readonly number[]): Promise<(seq: number) => Aftermath> {
  const wanted = sql<boolean>`decision_seq = any(${decisions}::bigint[])`;
  const found = new Map<number | null, Aftermath>();
  function of(seq: number | null): Aftermath {
    const aftermath = found.get(seq) ?? { execution: null, discrepancies: [], seqs: [] };
    found.set(seq, aftermath);
    return aftermath;
  }
  if (decisions.length === 0) return of;

  const outcomes = await db.selectFrom('outcomes').selectAll().where(wanted).orderBy(byWeight).execute();
  for (const { decision_seq, seq, status, exit_code, at } of outcomes) {
    of(decision_seq).execution ??= { status, exit_code: exit_code ?? undefined, at: at.toISOString() };
    of(decision_seq).seqs.push(seq);
  }
  const discrepancies = await db
    .selectFrom('discrepancies')
    .select(['decision_seq', 'seq', 'kind'])
    .where(wanted)
    .execute();
  for (const { decision_seq, seq, kind } of discrepancies.sort((one, other) => one.seq - other.seq)) {
    if (!of(decision_seq).discrepancies.includes(kind)) of(decision_seq).discrepancies.push(kind);
    of(decision_seq).seqs.push(seq);
  }
  return of;
}

type JudgedActions = ReadonlyMap<number | undefined, Action | null>;

/** By the `seq` of their decisions, since a discrepancy does not repeat its decision's action. */
async function findJudgedActions(db: Db, found: readonly RecordedEvent<Found>[]): Promise<JudgedActions> {
  const seq = found.flatMap(({ data }) => data.decision_seq ?? []);
  if (seq.length === 0) return new Map();
  const judged = fromEvents<{ seq: number; action: Action | null }>(
    { seq },
    sql`seq, data#>'{request,action}' as action`,
  );
  const rows = await db.selectFrom(judged.as('judged')).select(['seq', 'action']).execute();
  return new Map(rows.map((row) => [row.seq, row.action]));
}

function toDiscrepancy({ id, seq, at, actor, data }: RecordedEvent<Found>, actions: JudgedActions): Discrepancy {
  const {
    kind,
    decision_id = null,
    decision_seq,
    fleet,
    agent = actor.id,
    actions: [ran, ...other_actions] = [],
  } = data;
  const { session, session_digest, call_id, status, exit_code, if_asked, offline_verdict } = data;
  const judged = actions.get(decision_seq);
  return {
    id,
    seq,
    at,
    kind,
    decision_id,
    fleet,
    agent,
    key_name: actor.id,
    session,
    session_digest,
    call_id,
    status,
    exit_code,
    action: ran ?? judged ?? null,
    other_actions,
    judged: (ran && judged) ?? undefined,
    if_asked,
    offline_verdict,
  };
}

/** The discrepancies among `events` that have not been erased. */
export async function toDiscrepancies(db: Db, events: readonly StoredEvent[]): Promise<Discrepancy[]> {
  const found = events
    .filter(({ type }) => type === discrepancyFound.type)
    .map(parseEvent)
    .filter(discrepancyFound.is);
  const actions = await findJudgedActions(db, found);
  return found.map((event) => toDiscrepancy(event, actions));
}

/** Undefined if there is none, or it has been erased. */
export const findDiscrepancy = async (db: Db, id: string): Promise<Discrepancy | undefined> =>
  (await toDiscrepancies(db, await readStoredEvents(db, { id })))[0];

/** How many of the same kind and key there have been in its hour of the clock, with this one. It counts to `most`. */
export async function placeInHour(db: Db, { seq, at, kind, key_name }: Discrepancy, most: number): Promise<number> {
  const first = await firstSeqAt(db, new Date(new Date(at).setUTCMinutes(0, 0, 0)));
  const rows = await db
    .selectFrom('discrepancies')
    .select('seq')
    .where(sql<boolean>`key = name_hash(${key_name}) and kind = ${kind}`)
    .where(sql<boolean>`seq between ${first} and ${seq}`)
    .limit(most)
    .execute();
  return rows.length;
}
