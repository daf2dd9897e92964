/** Counts the findings that were only monitored, by rule and by agent. */
import { sql } from 'kysely';
import type { MonitoredRule } from '#contract';
import { fromEvents, type Db, type Span } from '#platform';
import { inFleet } from '#tenancy';
import { actionWords, itsEvent } from '../decisions/repository.js';
import { among, within } from '../log/span.js';

export const examplesShown = 3;
const exampleLength = 300;

/** One rule's findings for one agent. */
export interface Counted {
  readonly id: string;
  readonly source: string;
  readonly key_name: string;
  readonly fleet: string;
  readonly ask: number;
  readonly deny: number;
  readonly latest: readonly number[];
  /** In one of these decisions, only the ruleset kept built-in rules from being enforced. */
  readonly awaits_ruleset: boolean;
}

/** A decision counts once for each rule, however many of its invocations matched, and with the stricter verdict. */
export async function countMonitored(db: Db, part: Span, fleet: string | null): Promise<Counted[]> {
  const { rows } = await sql<Counted>`
    select id, source, key_name, fleet,
      count(*) filter (where not denies) as ask, count(*) filter (where denies) as deny, bool_or(awaits) as awaits_ruleset,
      to_json((array_agg(seq order by seq desc))[1:${sql.lit(examplesShown)}]) as latest
    from (
      select finding.rule as id, finding.source, event.key_name, fleet, seq, bool_or(cleared->>'would' = 'deny') as denies,
        bool_or(event.awaits) as awaits
      from decisions,
        lateral ${fromEvents(itsEvent, sql`actor->>'id' as key_name, data->'findings' as findings, data ? 'awaits_ruleset' as awaits`)} as event,
        jsonb_to_recordset(event.findings) as finding(rule text, source text, cleared jsonb)
      where tenant_id = current_tenant() and ${within(part)} and ${inFleet(fleet)} and would is not null and cleared->>'would' is not null
      group by 1, 2, 3, 4, 5) as found
    group by 1, 2, 3, 4`.execute(db);
  return rows;
}

export const latestOf = (counted: readonly Pick<Counted, 'latest'>[]): number[] =>
  counted
    .flatMap(({ latest }) => latest)
    .sort((a, b) => b - a)
    .slice(0, examplesShown);

/** By `seq`, without any that have been erased meanwhile. */
export async function findExamples(
  db: Db,
  seqs: readonly number[],
): Promise<Map<number, MonitoredRule['examples'][number]>> {
  const rows = await db
    .selectFrom('decisions')
    .select(['seq', 'at', fromEvents<string>(itsEvent, sql`id`).as('id')])
    .select(fromEvents<string>(itsEvent, sql`left(${actionWords}, ${sql.lit(exampleLength)})`).as('text'))
    .where(among(seqs))
    .execute();
  return new Map(rows.map(({ seq, id, at, text }) => [seq, { id, at: at.toISOString(), text }]));
}
