/** What the policies in force say of the rules that the monitoring report names. */
import type { MonitoredRule } from '#contract';
import { catalogue, layerMonitoring, ruleId, type PolicySpec, type RuleSpec } from '#engine';
import { describeRule } from '#policy';

export type RuleName = Pick<MonitoredRule, 'id' | 'source'>;
type MonitoredBy = MonitoredRule['monitored_by'];

export const keyOf = ({ id, source }: RuleName): string => `${id} ${source}`;

const nameOf = ({ id, source }: RuleSpec): RuleName => ({ id: ruleId(id), source });

export class RulesInForce {
  /** The deny and ask entries of `rules`. One counts as monitored if it is for any fleet. */
  private readonly rules = new Map<string, { rule: RuleSpec; by: MonitoredBy }>();

  constructor(private readonly byFleet: ReadonlyMap<string, { spec: PolicySpec }>) {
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

  get monitored(): RuleName[] {
    return [...this.rules.values()].flatMap(({ rule, by }) => (by ? nameOf(rule) : []));
  }

  /** A built-in rule, a list or a default is monitored if it still is for one of the `agents` that it would have stopped. */
  monitoredBy(name: RuleName, agents: readonly { fleet: string }[]): MonitoredBy {
    if (name.id.startsWith(ruleId(''))) return this.rules.get(keyOf(name))?.by ?? null;
    const specs = agents.flatMap(({ fleet }) => this.byFleet.get(fleet)?.spec ?? []);
    return specs.some((spec) => layerMonitoring(spec, name.source)) ? 'enforcement' : null;
  }

  describe(name: RuleName): string | undefined {
    const rule = this.rules.get(keyOf(name))?.rule;
    return rule ? describeRule({ ...rule, monitored: false }) : catalogue.find(({ id }) => id === name.id)?.summary;
  }
}
