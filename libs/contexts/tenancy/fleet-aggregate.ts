/** The aggregate of a tenant's fleets. */
import { Refusal } from '#contract';
import type { Decider } from '#platform';
import { closedFleet, defaultFleet, noSuchFleet, requireFleetAccess } from './caller.js';
import { fleetClosed, fleetCreated, fleetFrozen, fleetUnfrozen } from './events.js';

type Fleets = Map<string, 'open' | 'frozen' | 'frozen-by-organisation' | 'closed'>;

export interface FleetCommand {
  readonly type: 'create-fleet' | 'freeze' | 'unfreeze' | 'close';
  readonly fleet: string;
  readonly reason?: string;
  /** `fleet` is the one that the caller's key is confined to. */
  readonly by: { readonly fleet: string | null };
}

/** It is loaded by type, because its stream also holds the events of every key. */
export const fleetEvents = [fleetCreated, fleetFrozen, fleetUnfrozen, fleetClosed];

function statusOf(state: Fleets, { by, fleet }: FleetCommand) {
  requireFleetAccess(by, fleet);
  const status = state.get(fleet);
  if (!status) throw noSuchFleet(fleet);
  if (status === 'closed') throw closedFleet(fleet);
  return status;
}

export const fleets: Decider<Fleets, FleetCommand> = {
  initialState: () => new Map(),

  evolve(state, event) {
    if (fleetFrozen.is(event))
      state.set(event.data.fleet, event.data.by_organisation ? 'frozen-by-organisation' : 'frozen');
    if (fleetCreated.is(event) || fleetUnfrozen.is(event)) state.set(event.data.fleet, 'open');
    if (fleetClosed.is(event)) state.set(event.data.fleet, 'closed');
    return state;
  },

  decide(command, state) {
    const byOrganisation = command.by.fleet === null;
    switch (command.type) {
      case 'create-fleet': {
        requireFleetAccess(command.by, null);
        const twin = [...state.keys()].find((name) => name.toLowerCase() === command.fleet.toLowerCase());
        if (twin && state.get(twin) === 'closed')
          throw new Refusal(
            'conflict',
            `The fleet "${twin}" was closed, and its history keeps the name. Choose another.`,
          );
        if (twin) throw new Refusal('conflict', `The fleet "${twin}" already exists.`);
        return [fleetCreated({ fleet: command.fleet })];
      }
      case 'freeze': {
        const status = statusOf(state, command);
        if (status === 'frozen-by-organisation' || (status === 'frozen' && !byOrganisation)) return [];
        return [fleetFrozen({ fleet: command.fleet, by_organisation: byOrganisation, reason: command.reason })];
      }
      case 'unfreeze': {
        const status = statusOf(state, command);
        if (status === 'frozen-by-organisation' && !byOrganisation) {
          throw new Refusal(
            'forbidden',
            "The organisation froze this fleet, so only one of the organisation's admins can unfreeze it.",
          );
        }
        return status === 'open' ? [] : [fleetUnfrozen({ fleet: command.fleet })];
      }
      case 'close': {
        const { fleet } = command;
        if (!byOrganisation) throw new Refusal('forbidden', "Only one of the organisation's admins can close a fleet.");
        if (!state.has(fleet)) throw noSuchFleet(fleet);
        if (fleet === defaultFleet)
          throw new Refusal(
            'conflict',
            `The fleet "${fleet}" cannot be closed, since whatever names no fleet belongs to it. Freeze it instead.`,
          );
        return state.get(fleet) === 'closed' ? [] : [fleetClosed({ fleet })];
      }
    }
  },
};
