/** Decides whether validated layers may become the tenant's next revisions. */
import { Refusal, type Labels } from '#contract';
import { originOf, type LayerHeads } from './repository.js';

/** A tenant's policy, as far as a publication depends on it. */
export interface PolicyState {
  readonly heads: LayerHeads;
  /** Every open fleet, with the labels that tests run with. */
  readonly fleets: ReadonlyMap<string, Labels>;
  readonly closedFleets: readonly string[];
}

/**
 * An entity tag is a revision number. It matches while the layer has not changed since that revision, so one that came
 * from a decision or from another layer's publication serves as well as the layer's own.
 */
export function requireMatch({ heads }: PolicyState, fleet: string | null, ifMatch: string | undefined): void {
  if (ifMatch === undefined || ifMatch.trim() === '*') return;
  const inForce = heads.layers.get(originOf(fleet))?.revision ?? 0;
  const seen = ifMatch.split(',').map((tag) => Number(/^\s*(?:W\/)?"?(\d+)"?\s*$/.exec(tag)?.[1]));
  if (seen.some((revision) => revision >= inForce && revision <= heads.revision)) return;
  const message = `If-Match does not name revision ${inForce}, which is in force${fleet === null ? '' : ` for the fleet "${fleet}"`}. Read it, apply your change to it, and publish again.`;
  throw new Refusal('precondition-failed', message, { revision: inForce });
}

/** A validation of the layers `replaced` holds as long as the fleets and the other layers that it took in are the same. */
export function validationHolds(then: PolicyState, now: PolicyState, replaced: readonly (string | null)[]): boolean {
  const takenIn = ({ heads, fleets }: PolicyState) => {
    const affected = [...fleets].filter(([name]) => replaced.includes(null) || replaced.includes(name));
    const others = [null, ...affected.map(([name]) => name)].filter((layer) => !replaced.includes(layer));
    return JSON.stringify([affected, others.map((layer) => heads.layers.get(originOf(layer))?.digest)]);
  };
  return takenIn(then) === takenIn(now);
}
