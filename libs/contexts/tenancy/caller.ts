/** Who is acting, and on which fleets. */
import { Refusal, type Actor, type Key, type Limits } from '#contract';
import type { Epoch, Idempotency } from '#platform';

export interface Caller {
  readonly tenantId: string;
  readonly actor: Actor;
  /** Null for the whole organisation. */
  readonly fleet: string | null;
  /** On the routes that take an `Idempotency-Key`, when one was sent. */
  readonly idempotency?: Idempotency;
}

/** A caller who showed a key, or a cookie that a key was exchanged for. */
export interface Principal extends Caller {
  readonly key: Key;
  /** The hash of what was shown. */
  readonly credential: string;
  /** In milliseconds: the sooner of the key's expiry and the cookie's, or when the key must be read again. */
  readonly validUntil: number;
  /** The tenant's epoch, which this request is to be judged at. */
  readonly epoch: Epoch;
  /** The tenant's own, at that epoch. */
  readonly limits: Limits;
}

export const operatorActor: Actor = { type: 'operator', id: 'operator', key_id: null, via: 'api' };

/** Refuses a key that is confined to a fleet anything of another fleet, or (null) of the organisation. */
export function requireFleetAccess({ fleet: own }: Pick<Caller, 'fleet'>, fleet: string | null): void {
  if (own !== null && own !== fleet) throw new Refusal('forbidden', `This key acts on the fleet "${own}" alone.`);
}

/** The fleet to filter a list by: the one asked for, or the caller's own. */
export function fleetInView(caller: Pick<Caller, 'fleet'>, asked?: string): string | null {
  if (asked !== undefined) requireFleetAccess(caller, asked);
  return asked ?? caller.fleet;
}

export const noSuchFleet = (fleet: string): Refusal => new Refusal('not-found', `There is no fleet "${fleet}".`);

export const closedFleet = (fleet: string): Refusal =>
  new Refusal('not-found', `The fleet "${fleet}" has been closed. Only its history remains.`);

export const defaultFleet = 'default';

/** A person's key that stands for a sign-in through the organisation's provider. */
export const isSingleSignOn = ({ role, person_id }: Key): boolean => person_id !== undefined && role !== 'agent';
