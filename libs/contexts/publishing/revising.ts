/** Decides whether a validated layer may become the tenant's next revision. */
import { Refusal } from '#contract';
import { originOf, type LayerHeads } from './repository.js';

/** A tenant's policy, as far as a publication depends on it. */
export interface PolicyState {
  readonly heads: LayerHeads;
  readonly fleets: readonly string[];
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
  const message = `If-Match does not name revision ${inForce}, which is in force. Read it, apply your change to it, and publish again.`;
  throw new Refusal('precondition-failed', message, { revision: inForce });
}

/** A validation holds as long as the other layers and the fleets that it took in are the same. */
export function validationHolds(then: PolicyState, now: PolicyState, fleet: string | null): boolean {
  const others = ({ heads, fleets }: PolicyState) =>
    JSON.stringify(
      (fleet === null ? fleets : [null]).map((other) => [other, heads.layers.get(originOf(other))?.digest]),
    );
  return others(then) === others(now);
}
