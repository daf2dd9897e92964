/** What the policies in force say of the rules that the monitoring report names. */
import type { MonitoredRule } from '#contract';
import { allRules, catalogue, layerMonitoring, ruleId, type PolicySpec, type RuleSpec } from '#engine';
import { describeRule, latestRuleset } from '#policy';
import type { Counted } from './monitored-findings.js';

export type RuleName = Pick<MonitoredRule, 'id' | 'source'>;
type MonitoredBy = MonitoredRule['monitored_by'];

export const keyOf = ({ id, source }: RuleName): string => `${id} ${source}`;

const nameOf = ({ id, source }: RuleSpec): RuleName => ({ id: ruleId(id), source });

const rulesetOf = ({ ruleset = 1 }: { ruleset?: number }): number => ruleset;

export class RulesInForce {
  /** The deny and ask entries of `rules`. One counts as monitored if it is for any fleet. */
  private readonly rules = new Map<string, { rule: RuleSpec; by: MonitoredBy }>();

  /** `org` is the organisation's layer alone. */
  constructor(
    private readonly org: PolicySpec,
    private readonly byFleet: ReadonlyMap<string, { spec: PolicySpec }>,
  ) {
    // Fleets with no layer of their own share one spec.
    for (const spec of new Set(Array.from(byFleet.values(), (each) => each.spec))) {
      for (const rule of spec.rules ?? []) {
        const key = keyOf(nameOf(rule));
        if (rule.verdict === 'allow' || this.rules.get(key)?.by) continue;
        const by = rule.monitored ? 'mode' : layerMonitoring(spec, rule.source) ? 'enforcement' : null;
        this.rules.set(key, { rule, by });
      }
    }
  }

  get monitoringLayers(): string[] {
    return [...new Set([...this.byFleet.values()].flatMap(({ spec }) => layerMonitoring(spec, 'builtin') ?? []))];
  }

  get ruleset(): number {
    return [...this.byFleet.values()].reduce(
      (earliest, { spec }) => Math.min(earliest, rulesetOf(spec)),
      latestRuleset,
    );
  }

  /** The organisation's comes first: it moves every fleet that has not chosen to stay, and lets own work through. */
  get layersToSwitch(): string[] {
    const behind = [...this.byFleet].filter(([, { spec }]) => rulesetOf(spec) < latestRuleset || !spec.clearsOwnWork);
    if (behind.length > 0 && rulesetOf(this.org) < latestRuleset) return ['org'];
    return behind.map(([fleet]) => `fleet:${fleet}`);
  }

  get monitored(): RuleName[] {
    return [...this.rules.values()].flatMap(({ rule, by }) => (by ? nameOf(rule) : []));
  }

  /** A built-in rule, a list or a default is monitored if it still is for one of the `agents` that it would have stopped. */
  monitoredBy(name: RuleName, agents: readonly Pick<Counted, 'fleet' | 'awaits_ruleset'>[]): MonitoredBy {
    if (name.id.startsWith(ruleId(''))) return this.rules.get(keyOf(name))?.by ?? null;
    const specs = agents.flatMap(({ fleet }) => this.byFleet.get(fleet)?.spec ?? []);
    // Ruleset 2 also finds more under the ids of older rules, which only the decisions can show.
    const isNew = allRules.some(({ id, ruleset }) => id === name.id && ruleset !== undefined);
    const awaited = isNew || (name.source === 'builtin' && agents.some(({ awaits_ruleset }) => awaits_ruleset));
    if (awaited && specs.some((spec) => rulesetOf(spec) < latestRuleset)) return 'ruleset';
    return specs.some((spec) => layerMonitoring(spec, name.source)) ? 'enforcement' : null;
  }

  describe(name: RuleName): string | undefined {
    const rule = this.rules.get(keyOf(name))?.rule;
    return rule ? describeRule({ ...rule, monitored: false }) : catalogue.find(({ id }) => id === name.id)?.summary;
  }
}
