/** For each monitored rule: what it would have stopped in a span, for whom, and how often. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import type { MonitoredRule, Monitoring, MonitoringQuery } from '#contract';
import { ActivePolicies } from '#publishing';
import { Database, readHead, type Db, type Span } from '#platform';
import { FilteredQuery, fleetInView, inFleet } from '#tenancy';
import { erasedFrom } from '../log/erased.js';
import { periodOf, timeOf, within } from '../log/span.js';
import { countMonitored, findExamples, latestOf, type Counted } from './monitored-findings.js';
import { countOwnWork, type OwnWork } from './own-work.js';
import { readBackwards } from './read-backwards.js';
import { keyOf, RulesInForce, type RuleName } from './rules-in-force.js';

const defaultDays = 7;
const reading = { size: 20_000, timeBudget: 5000 };
const most = { rules: 200, agents: 10 };

export class GetMonitoring extends FilteredQuery<MonitoringQuery, Monitoring> {}

type Counts = Monitoring['would'];

const busiestFirst = (a: Counts, b: Counts): number => b.ask + b.deny - (a.ask + a.deny);
const sumOf = (all: readonly Counts[]): Counts =>
  all.reduce((sum, { ask, deny }) => ({ ask: sum.ask + ask, deny: sum.deny + deny }), { ask: 0, deny: 0 });

const totalsIn = (db: Db, part: Span, fleet: string | null) =>
  db
    .selectFrom('decisions')
    .select(sql<number>`count(*)`.as('decisions'))
    .select(sql<number>`count(*) filter (where would = 'ask')`.as('ask'))
    .select(sql<number>`count(*) filter (where would = 'deny')`.as('deny'))
    .where(within(part))
    .where(inFleet(fleet))
    .executeTakeFirstOrThrow();

/** The counts of a span's parts, added up by rule and agent. */
class Tally {
  readonly byRule = new Map<string, RuleName & { agents: Map<string, Counted> }>();

  of({ id, source }: RuleName): Map<string, Counted> {
    const rule = this.byRule.get(keyOf({ id, source })) ?? { id, source, agents: new Map<string, Counted>() };
    this.byRule.set(keyOf(rule), rule);
    return rule.agents;
  }

  add(counted: Counted): void {
    const [agents, name] = [this.of(counted), `${counted.fleet} ${counted.key_name}`];
    const both = [counted, agents.get(name) ?? []].flat();
    const awaits_ruleset = both.some((each) => each.awaits_ruleset);
    agents.set(name, { ...counted, ...sumOf(both), latest: latestOf(both), awaits_ruleset });
  }
}

@QueryHandler(GetMonitoring)
export class GetMonitoringHandler implements IQueryHandler<GetMonitoring> {
  constructor(
    private readonly database: Database,
    private readonly policies: ActivePolicies,
  ) {}

  async execute({ caller, query }: GetMonitoring): Promise<Monitoring> {
    const { tenantId } = caller;
    const fleet = fleetInView(caller, query.fleet);
    const read = <T>(work: (db: Db) => Promise<T>) => this.database.tenant(tenantId, work, 'long');
    const { from, to, ...span } = await read((db) => periodOf(db, query, defaultDays));
    const org = await this.policies.of(tenantId, null, (await this.database.tenant(tenantId, readHead)).epoch);
    const inForce = new RulesInForce(org.spec, await this.policies.ofFleets(tenantId, fleet));

    const tally = new Tally();
    for (const rule of inForce.monitored) tally.of(rule);
    const totals: (Counts & { decisions: number })[] = [];
    const ownWork: OwnWork[] = [];
    const first = await readBackwards(span, reading, async (part) => {
      totals.push(await read((db) => totalsIn(db, part, fleet)));
      ownWork.push(await read((db) => countOwnWork(db, part, fleet)));
      for (const counted of await read((db) => countMonitored(db, part, fleet))) tally.add(counted);
    });

    const listed = [...tally.byRule.values()]
      .map(({ agents, ...name }) => ({ ...name, ...sumOf([...agents.values()]), agents: [...agents.values()] }))
      .sort(busiestFirst)
      .slice(0, most.rules);
    const shown = [ownWork, ...listed.map(({ agents }) => agents)].flatMap(latestOf);
    const examples = await read((db) => findExamples(db, shown));
    const examplesOf = (seqs: readonly number[]) => seqs.flatMap((seq) => examples.get(seq) ?? []);
    const rules = listed.map(({ agents, ...counts }): MonitoredRule => ({
      ...counts,
      monitored_by: inForce.monitoredBy(counts, agents),
      description: inForce.describe(counts),
      agents: agents
        .sort(busiestFirst)
        .slice(0, most.agents)
        .map(({ key_name, fleet, ask, deny }) => ({ key_name, fleet, ask, deny })),
      agent_count: agents.length,
      examples: examplesOf(latestOf(agents)),
    }));
    return {
      from,
      to,
      ...(first > span.first && { from: await read((db) => timeOf(db, first)), shortened: true }),
      erased: await read((db) => erasedFrom(db, span, fleet)),
      decisions: totals.reduce((sum, { decisions }) => sum + decisions, 0),
      would: sumOf(totals),
      layers: inForce.monitoringLayers,
      ruleset: inForce.ruleset,
      ruleset_layers: inForce.layersToSwitch,
      own_work: { asks: ownWork.reduce((sum, { asks }) => sum + asks, 0), examples: examplesOf(latestOf(ownWork)) },
      rules,
      rule_count: tally.byRule.size,
    };
  }
}
