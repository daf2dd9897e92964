/** From a person's groups to their roles. A sign-in acts on the whole organisation or on one fleet, with all its roles there. */
import { bareIssuer, Role, sharesGroup, type Provider } from '#contract';
import { defaultFleet } from '../caller.js';

type Mapped = Pick<Provider, 'issuer' | 'roles'> | undefined;

export interface Member {
  readonly issuer: string;
  readonly groups: readonly string[];
}

/** With `agent` read as `developer`, and a developer's fleet filled in. */
export const mappingsOf = (provider: Mapped) =>
  (provider?.roles ?? []).map(({ group, role, fleet = null }) =>
    role === 'agent' || role === 'developer'
      ? { group, role: 'developer' as const, fleet: fleet ?? defaultFleet }
      : { group, role, fleet },
  );

/** Another issuer's groups give nothing, whatever their names. */
export function rolesHeld(provider: Mapped, { issuer, groups }: Member): { role: Role; fleet: string | null }[] {
  if (bareIssuer(provider?.issuer) !== issuer) return [];
  const held = mappingsOf(provider).filter(({ group }) => sharesGroup(groups, [group]));
  return [...new Map(held.map(({ role, fleet }) => [`${role} ${fleet}`, { role, fleet }])).values()];
}

/** The most powerful first. A role for the whole organisation holds in each of its fleets too. */
export function rolesIn(provider: Mapped, member: Member, fleet: string | null): Role[] {
  const held = rolesHeld(provider, member).filter((each) => each.fleet === null || each.fleet === fleet);
  return Role.options.filter((role) => held.some((each) => each.role === role));
}

export const agentFleetsOf = (provider: Mapped, member: Member): string[] =>
  rolesHeld(provider, member).flatMap(({ role, fleet }) => (role === 'developer' && fleet ? fleet : []));

/** What they may sign in to, the default first. Being a developer is of use in any sign-in, so it adds no choice. */
export function fleetsOf(provider: Mapped, member: Member): (string | null)[] {
  const held = rolesHeld(provider, member);
  const fleets = held.filter(({ role }) => role !== 'developer').map(({ fleet }) => fleet);
  if (fleets.length === 0) return held.slice(0, 1).map(({ fleet }) => fleet);
  return [...new Set(fleets.includes(null) ? [null, ...fleets] : fleets)];
}
