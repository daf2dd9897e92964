/** Counts of a span's decisions: over time, by fleet and by rule, and how their approvals went. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { approvalOutcomes, type ApprovalOutcome } from '#approvals';
import type { ApprovalStatus, Summary, SummaryQuery, Verdict } from '#contract';
import { Database, type Db, type Span } from '#platform';
import { FilteredQuery, fleetInView, inFleet } from '#tenancy';
import { isItsApproval } from '../decisions/repository.js';
import { countDiscrepancies } from '../discrepancies/list-discrepancies.js';
import { erasedFrom } from '../log/erased.js';
import { periodOf, within } from '../log/span.js';
import { timelineOf, type Timeline } from './timeline.js';

const defaultDays = 7;
const listedRules = 20;

export class GetSummary extends FilteredQuery<SummaryQuery, Summary> {}

interface View extends Span {
  readonly fleet: string | null;
}

const countOf = <Name extends Verdict | ApprovalStatus>(column: 'verdict' | 'status', name: Name) =>
  sql<number>`count(*) filter (where ${sql.ref(column)} = ${sql.lit(name)})`.as(name);

const verdicts = [countOf('verdict', 'allow'), countOf('verdict', 'ask'), countOf('verdict', 'deny')] as const;
const busiest = sql`count(*) desc`;

const decisionsIn = (db: Db, view: View) =>
  db.selectFrom('decisions').where(within(view, 'decisions.seq')).where(inFleet(view.fleet, 'decisions.fleet'));

/** The limit keeps each approval a look-up by key, whatever the planner expects of the span. */
const itsApproval = sql<ApprovalOutcome>`(select * from ${approvalOutcomes} where ${isItsApproval} limit 1)`.as(
  'approval',
);

/** Only an ask that was handed to the host has no approval. */
const outcomes = [
  countOf('status', 'pending'),
  countOf('status', 'approved'),
  countOf('status', 'denied'),
  countOf('status', 'expired'),
  countOf('status', 'withdrawn'),
  sql<number>`count(*) filter (where status is null)`.as('handed_to_host'),
] as const;

async function overTime(db: Db, view: View, { start, step, points }: Timeline): Promise<Summary['over_time']> {
  const bin = sql<Date>`date_bin(${`${step} milliseconds`}::interval, at, ${new Date(start)}::timestamptz)`;
  const rows = await decisionsIn(db, view)
    .select([bin.as('bin'), ...verdicts])
    .groupBy('bin')
    .execute();
  const counts = new Map(rows.map(({ bin, ...counted }) => [bin.getTime(), counted]));
  return Array.from({ length: points }, (_, point) => {
    const at = start + point * step;
    return { at: new Date(at).toISOString(), allow: 0, ask: 0, deny: 0, ...counts.get(at) };
  });
}

const byFleet = (db: Db, view: View) =>
  decisionsIn(db, view)
    .select(['fleet', ...verdicts])
    .groupBy('fleet')
    .orderBy(busiest)
    .orderBy('fleet')
    .execute();

const rulesIn = (db: Db, view: View) =>
  decisionsIn(db, view)
    .select([sql<string>`rule`.as('rule'), sql<number>`count(*) over ()`.as('outOf')])
    .where('rule', 'is not', null)
    .groupBy('rule')
    .orderBy(busiest)
    .orderBy('rule')
    .limit(listedRules);

const promptingRules = (db: Db, view: View) =>
  rulesIn(db, view)
    .leftJoinLateral(itsApproval, (join) => join.onTrue())
    .where('verdict', '=', 'ask')
    .select([sql<number>`count(*)`.as('asks'), ...outcomes])
    .execute();

const withoutTotal = <Row extends { outOf: number }>(rows: Row[]) => rows.map(({ outOf: _, ...row }) => row);

async function answersIn(db: Db, view: View) {
  const answered = sql`choice is not null and answered_with is null`;
  const wait = (fraction: number) =>
    sql<
      number | null
    >`percentile_cont(${sql.lit(fraction)}) within group (order by extract(epoch from settled_at - created_at)) filter (where ${answered})`;
  const { answers, median, p90, longest, handed_to_host, ...approvals } = await decisionsIn(db, view)
    .leftJoinLateral(itsApproval, (join) => join.onTrue())
    .where('verdict', '=', 'ask')
    .select([...outcomes, sql<number>`count(*) filter (where ${answered})`.as('answers')])
    .select([wait(0.5).as('median'), wait(0.9).as('p90'), wait(1).as('longest')])
    .executeTakeFirstOrThrow();
  return { handed_to_host, approvals, time_to_answer: { answers, median, p90, longest } };
}

@QueryHandler(GetSummary)
export class GetSummaryHandler implements IQueryHandler<GetSummary> {
  constructor(private readonly database: Database) {}

  /** Each figure has a transaction of its own, to let decisions pass. The span is fixed first, so they agree. */
  async execute({ caller, query }: GetSummary): Promise<Summary> {
    const fleet = fleetInView(caller, query.fleet);
    const read = <T>(work: (db: Db) => Promise<T>) => this.database.tenant(caller.tenantId, work, 'long');
    const { from, to, ...span } = await read((db) => periodOf(db, query, defaultDays));
    const timeline = timelineOf(Date.parse(from), Date.parse(to), query.interval);
    const view = { ...span, fleet };
    const fleets = await read((db) => byFleet(db, view));
    const total = (verdict: Verdict) => fleets.reduce((sum, counts) => sum + counts[verdict], 0);
    const deciding = await read((db) => rulesIn(db, view).select(verdicts).execute());
    const prompting = await read((db) => promptingRules(db, view));
    const { handed_to_host, ...answers } = await read((db) => answersIn(db, view));
    return {
      from,
      to,
      interval: timeline.interval,
      totals: { allow: total('allow'), ask: total('ask'), deny: total('deny') },
      outcomes: { allowed: total('allow'), blocked: total('deny'), ...answers.approvals, handed_to_host },
      discrepancies: await read((db) => countDiscrepancies(db, span, fleet)),
      erased: await read((db) => erasedFrom(db, span, fleet)),
      over_time: await read((db) => overTime(db, view, timeline)),
      fleets,
      top_rules: withoutTotal(deciding),
      prompting_rules: withoutTotal(prompting),
      rule_counts: { deciding: deciding[0]?.outOf ?? 0, prompting: prompting[0]?.outOf ?? 0 },
      ...answers,
    };
  }
}
