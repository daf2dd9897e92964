/** What a provider's claims say of a person. */
import { bareIssuer, type Provider } from '#contract';
import { storableText, type Claims } from '../identity/claims.js';
import { RefusedAttempt } from '../identity/refused-attempts.js';

export interface Profile {
  readonly issuer: string;
  readonly subject: string;
  readonly name: string;
  readonly aliases: readonly string[];
  readonly groups: readonly string[];
}

const mostGroups = 1000;
/** It leaves room, in a key's name, for a machine's and for what tells two people of one name apart. */
const longestName = 76;

export const groupClaimsOf = ({ groups_claim = 'groups' }: Provider): string[] => [groups_claim].flat();

/** Entra ID leaves the groups out when there are over 200, and says so in one of these ways. */
const omitsGroups = (claims: Claims, name: string) =>
  claims.has(`_claim_names.${name}`) || (name === 'groups' && claims.has('hasgroups'));

/** Entra ID says nothing of verification, and its user name is the directory's own. Elsewhere a person may choose theirs. */
function nameOf(email?: string, username?: string, verified?: string): string | undefined {
  if (verified === 'true') return email ?? username;
  if (verified === undefined) return username ?? email;
  return username?.includes('@') ? `(unverified) ${username}` : username;
}

export function profileOf(provider: Provider, claims: Claims): Profile {
  const text = (name: string) => claims.get(name)?.[0] || undefined;
  const [subject = '', email, username, verified] = ['sub', 'email', 'preferred_username', 'email_verified'].map(text);
  // Anybody can type in an address, so one that is not verified gives no role.
  const sources = groupClaimsOf(provider).filter((name) => name !== 'email' || verified === 'true');
  const groups = [...new Set(sources.flatMap((name) => claims.get(name) ?? []))];
  if (groups.length > mostGroups || sources.some((name) => !claims.has(name) && omitsGroups(claims, name)))
    throw new RefusedAttempt('too_many_groups', `The subject is ${subject}.`);
  return {
    issuer: bareIssuer(provider.issuer),
    subject,
    name: storableText((nameOf(email, username, verified) ?? subject).trim(), longestName) || 'unnamed',
    aliases: [email, username].flatMap((each) => (each ? storableText(each, 128) : [])),
    groups: groups.map((group) => storableText(group, 256)),
  };
}
