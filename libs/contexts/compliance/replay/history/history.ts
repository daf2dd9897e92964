/** What the events so far say of the facts that a decision's record claims. */
import { gravest, type Objection } from '../result.js';
import type { DecisionEvent, KnownEvent } from '../schemas.js';
import { Fleets } from './fleets.js';
import { Grants } from './grants.js';
import { Keys } from './keys.js';
import { Pairings } from './pairings.js';
import { Policies } from './policies.js';
import { Sessions } from './sessions.js';

export class History {
  readonly policies;
  readonly sessions;
  private readonly fleets;
  private readonly keys;
  private readonly grants;
  private readonly pairings;

  /** Only an export that begins with the log can show that something never happened. */
  constructor(firstSeq: number) {
    const isWhole = firstSeq === 1;
    this.policies = new Policies(isWhole);
    this.sessions = new Sessions(firstSeq - 1);
    this.fleets = new Fleets(isWhole);
    this.keys = new Keys(isWhole);
    this.grants = new Grants(isWhole);
    this.pairings = new Pairings(isWhole);
  }

  apply(event: KnownEvent): void {
    for (const part of [this.policies, this.sessions, this.fleets, this.keys, this.grants, this.pairings])
      part.apply(event);
  }

  /** `isOnTime`: the decision is later than the event before it. */
  check(decision: DecisionEvent, isOnTime: boolean): Objection | undefined {
    // An offline decision knew only its bundle. What had changed since, the server has recorded as a discrepancy.
    const isLive = !decision.data.offline;
    return gravest([
      this.policies.check(decision),
      isLive ? this.fleets.check(decision) : undefined,
      this.keys.check(decision, isLive ? this.fleets.labelsOf(decision.data.fleet) : undefined),
      this.grants.check(decision, isOnTime),
      this.pairings.check(decision),
      isLive ? this.sessions.check(decision) : undefined,
    ]);
  }
}
