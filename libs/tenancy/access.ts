/** The aggregate of a tenant's fleets and keys. */
import { Refusal } from '#contract';
import type { Decider, NewEvent } from '#store';
import { noSuchFleet, requireReach } from './caller.js';
import { fleetCreated, fleetFrozen, fleetUnfrozen, keyIssued, keyRevoked, type KeyTerms } from './events.js';

export interface Access {
  readonly fleets: Map<string, 'open' | 'frozen' | 'frozen-by-organisation'>;
  readonly keys: Map<string, KeyTerms & { revoked: boolean }>;
}

/** `by.fleet` is the fleet that the caller's key is confined to. */
export type AccessCommand = { by: { fleet: string | null } } & (
  | { type: 'create-fleet'; fleet: string }
  | { type: 'freeze'; fleet: string; reason?: string }
  | { type: 'unfreeze'; fleet: string }
  | { type: 'issue-key'; id: string; terms: KeyTerms; now: Date }
  | { type: 'revoke-key'; id: string; now: Date }
);

const hasExpired = ({ expires_at }: KeyTerms, now: Date) => expires_at !== null && new Date(expires_at) <= now;

function standingOf(state: Access, { by, fleet }: { by: AccessCommand['by']; fleet: string }) {
  requireReach(by, fleet);
  const standing = state.fleets.get(fleet);
  if (!standing) throw noSuchFleet(fleet);
  return standing;
}

function revoke(state: Access, { id, by, now }: AccessCommand & { type: 'revoke-key' }): NewEvent[] {
  const key = state.keys.get(id);
  if (!key || (by.fleet !== null && by.fleet !== key.fleet)) throw new Refusal('not-found', 'There is no such key.');
  if (key.revoked) return [];
  const admins = [...state.keys.values()].filter(
    (each) => each.role === 'admin' && each.fleet === null && !each.revoked && !hasExpired(each, now),
  );
  if (admins.length === 1 && admins[0] === key) {
    throw new Refusal('conflict', "This is the organisation's last admin key. Issue another before you revoke it.");
  }
  return [keyRevoked({ key_id: id, name: key.name, fleet: key.fleet })];
}

export const access: Decider<Access, AccessCommand> = {
  initialState: () => ({ fleets: new Map(), keys: new Map() }),

  evolve(state, event) {
    if (fleetFrozen.is(event))
      state.fleets.set(event.data.fleet, event.data.by_organisation ? 'frozen-by-organisation' : 'frozen');
    if (fleetCreated.is(event) || fleetUnfrozen.is(event)) state.fleets.set(event.data.fleet, 'open');
    if (keyIssued.is(event)) state.keys.set(event.id, { ...event.data, revoked: false });
    const revoked = keyRevoked.is(event) && state.keys.get(event.data.key_id);
    if (revoked) revoked.revoked = true;
    return state;
  },

  decide(command, state) {
    const byOrganisation = command.by.fleet === null;
    switch (command.type) {
      case 'create-fleet': {
        requireReach(command.by, null);
        const twin = [...state.fleets.keys()].find((name) => name.toLowerCase() === command.fleet.toLowerCase());
        if (twin) throw new Refusal('conflict', `The fleet "${twin}" already exists.`);
        return [fleetCreated({ fleet: command.fleet })];
      }
      case 'freeze': {
        const standing = standingOf(state, command);
        if (standing === 'frozen-by-organisation' || (standing === 'frozen' && !byOrganisation)) return [];
        return [fleetFrozen({ fleet: command.fleet, by_organisation: byOrganisation, reason: command.reason })];
      }
      case 'unfreeze': {
        const standing = standingOf(state, command);
        if (standing === 'frozen-by-organisation' && !byOrganisation) {
          throw new Refusal(
            'forbidden',
            "The organisation froze this fleet, so only one of the organisation's admins can unfreeze it.",
          );
        }
        return standing === 'open' ? [] : [fleetUnfrozen({ fleet: command.fleet })];
      }
      case 'issue-key': {
        const { terms } = command;
        requireReach(command.by, terms.fleet);
        if (terms.fleet !== null && !state.fleets.has(terms.fleet)) throw noSuchFleet(terms.fleet);
        if (hasExpired(terms, command.now)) throw new Refusal('invalid', 'expires_at: that time has already passed.');
        return [keyIssued(terms, command.id)];
      }
      case 'revoke-key':
        return revoke(state, command);
    }
  },
};
