/** Why a sign-in or an exchange was refused. Only the cause travels to the console, so a link cannot put words on its page. */
import type { Person } from './people.js';
import type { Key, Role } from './tenancy.js';

export const refusalTexts = {
  not_set_up: 'No organisation of that id has set up single sign-on here.',
  suspended: 'The operator has suspended this tenant.',
  unreachable: 'The identity provider could not be reached, or did not answer as one. Try again shortly.',
  declined: 'The identity provider did not let you in.',
  stale:
    'This sign-in was already used, took too long, or began in another browser or at another address. Start again.',
  client: "The identity provider does not accept Gatehouse's client id or secret. An admin must correct them.",
  malformed: 'The token is not a JWT that can be read.',
  issuer: 'The token is from an issuer that this organisation does not trust.',
  audience: 'The token is meant for another audience.',
  algorithm: "The token's algorithm is not accepted: it must be signed with RSA, ECDSA or EdDSA.",
  unknown_key: "The token is signed with a key that is not one of its issuer's. The key may have been rotated.",
  signature: "The token's signature is wrong.",
  time: 'The token has expired, is not valid yet, or names no end. Check the clocks.',
  claims: "The token's claims match no workload rule.",
  revoked: "This workload's key has been revoked.",
  no_role: 'None of your groups gives you a role here. Ask an admin of Gatehouse.',
  no_role_in_fleet: 'None of your groups gives you a role in that fleet.',
  too_many_groups:
    'You are in too many groups for the provider to list. An admin must have it send only those that Gatehouse uses.',
};
export type AttemptCause = keyof typeof refusalTexts;

export const rolesOf = ({ role, roles }: Pick<Key, 'role' | 'roles'>): readonly Role[] => roles ?? [role];

export const roleText = ({ role, fleet }: { role: Role; fleet?: string | null }): string =>
  fleet ? `${role} of ${fleet}` : role;

/** Somebody of an earlier issuer, or whose groups have lost their roles, has none whatever the date says. */
export const hasAccess = ({ roles, access_until }: Pick<Person, 'roles' | 'access_until'>): boolean =>
  roles.length > 0 && Date.parse(access_until) > Date.now();
