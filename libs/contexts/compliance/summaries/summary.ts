/** Counts of a span's decisions: over time, by fleet and by rule, and how their approvals went. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import type { ApprovalStatus, Summary, SummaryQuery, Verdict } from '#contract';
import { Database, type Db } from '#platform';
import { fleetInView, inFleet, type Caller } from '#tenancy';
import { decisionOutcome, opensApproval } from '../decisions/repository.js';
import { erasedFrom } from '../log/erased.js';
import { periodOf, within, type Span } from '../log/span.js';
import { timelineOf, type Timeline } from './timeline.js';

const defaultDays = 7;
const listedRules = 20;

export class GetSummary extends Query<Summary> {
  constructor(
    readonly caller: Caller,
    readonly query: SummaryQuery,
  ) {
    super();
  }
}

interface View extends Span {
  readonly fleet: string | null;
}

const countOf = <Name extends Verdict | ApprovalStatus>(column: 'verdict' | 'status', name: Name) =>
  sql<number>`count(*) filter (where ${sql.ref(column)} = ${sql.lit(name)})`.as(name);

const verdicts = [countOf('verdict', 'allow'), countOf('verdict', 'ask'), countOf('verdict', 'deny')] as const;
const settlements = [
  countOf('status', 'approved'),
  countOf('status', 'denied'),
  countOf('status', 'expired'),
  countOf('status', 'withdrawn'),
] as const;
const busiest = sql`count(*) desc`;

const decisionsIn = (db: Db, view: View) =>
  db.selectFrom('decisions').where(within(view, 'decisions.seq')).where(inFleet(view.fleet, 'decisions.fleet'));

/** The approvals of a span's decisions are opened one event later. */
const openedIn = ({ first, last }: Span) => within({ first: first + 1, last: last + 1 }, 'approvals.seq');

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
    // The limit keeps it a look-up by key, whatever the planner expects of the span.
    .leftJoinLateral(
      (eb) => eb.selectFrom('approvals').select('status').where(opensApproval).limit(1).as('approval'),
      (join) => join.onTrue(),
    )
    .where('verdict', '=', 'ask')
    .select([sql<number>`count(*)`.as('asks'), countOf('status', 'pending'), ...settlements])
    .select(sql<number>`count(*) filter (where status is null)`.as('handed_to_host'))
    .execute();

const withoutTotal = <Row extends { outOf: number }>(rows: Row[]) => rows.map(({ outOf: _, ...row }) => row);

const handedToHost = (db: Db, view: View) =>
  decisionsIn(db, view)
    .select(sql<number>`count(*)`.as('handed_to_host'))
    .where('verdict', '=', 'ask')
    .where(decisionOutcome, '=', 'handed_to_host')
    .executeTakeFirstOrThrow();

async function answersIn(db: Db, view: View): Promise<Pick<Summary, 'approvals' | 'time_to_answer'>> {
  const answered = sql`choice is not null and answered_with is null`;
  const wait = (fraction: number) =>
    sql<
      number | null
    >`percentile_cont(${sql.lit(fraction)}) within group (order by extract(epoch from settled_at - created_at)) filter (where ${answered})`;
  const { answers, median, p90, longest, ...approvals } = await db
    .selectFrom('approvals')
    .select([
      countOf('status', 'pending'),
      ...settlements,
      sql<number>`count(*) filter (where ${answered})`.as('answers'),
    ])
    .select([wait(0.5).as('median'), wait(0.9).as('p90'), wait(1).as('longest')])
    .where(openedIn(view))
    .where(inFleet(view.fleet))
    .executeTakeFirstOrThrow();
  return { approvals, time_to_answer: { answers, median, p90, longest } };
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
    const answers = await read((db) => answersIn(db, view));
    const handed = await read((db) => handedToHost(db, view));
    return {
      from,
      to,
      interval: timeline.interval,
      totals: { allow: total('allow'), ask: total('ask'), deny: total('deny') },
      outcomes: { allowed: total('allow'), blocked: total('deny'), ...answers.approvals, ...handed },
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
