/** Each fleet's freeze, labels and closing, and the tenant's suspension, as far as the export tells them. */
import type { Labels } from '#contract';
import { differs, type Objection } from '../result.js';
import type { DecisionEvent, KnownEvent } from '../schemas.js';

export class Fleets {
  private readonly frozen = new Map<string, boolean>();
  private readonly labels = new Map<string, Labels>();
  /** These hold the `seq` of the event. */
  private readonly closedBy = new Map<string, number>();
  private suspendedBy: number | undefined;

  constructor(private readonly isWhole: boolean) {}

  apply({ type, data, seq }: KnownEvent): void {
    if (type === 'fleet.created' || type === 'fleet.unfrozen') this.frozen.set(data.fleet, false);
    if (type === 'fleet.frozen') this.frozen.set(data.fleet, true);
    if (type === 'fleet.created') this.labels.set(data.fleet, {});
    if (type === 'fleet.labelled') this.labels.set(data.fleet, data.labels);
    if (type === 'fleet.closed') this.closedBy.set(data.fleet, seq);
    if (type === 'tenant.suspended') this.suspendedBy = seq;
    if (type === 'tenant.resumed') this.suspendedBy = undefined;
  }

  labelsOf(fleet: string): Labels | undefined {
    return this.labels.get(fleet);
  }

  check({ data: { fleet, facts } }: DecisionEvent): Objection | undefined {
    if (this.suspendedBy) return differs(`Its tenant had been suspended by event ${this.suspendedBy}.`);
    if (this.closedBy.has(fleet)) return differs(`Its fleet had been closed by event ${this.closedBy.get(fleet)}.`);
    const frozen = this.frozen.get(fleet);
    if (frozen === undefined) return this.isWhole ? differs(`The log never created its fleet "${fleet}".`) : undefined;
    if (frozen === (facts.frozen ?? false)) return undefined;
    return differs(`The fleet "${fleet}" was ${frozen ? 'frozen' : 'not frozen'}, but the record says otherwise.`);
  }
}
