/** What is wrong or doubtful in identity settings, as far as can be told without calling anybody. */
import { createPublicKey } from 'node:crypto';
import { Refusal, type IdentityChange, type Provider, type Workload } from '#contract';
import { maskText } from '#engine';
import { OutboundError, type GuardedHttp } from '#outbound';
import { withoutSecrets } from '../labels.js';
import { ownershipOf } from '../workloads/ownership.js';
import { partsOf } from './claims.js';
import type { StoredSettings } from './events.js';

/** By the path of the field. Undefined where nothing is wrong. */
type Faults = Record<string, string | false | undefined>;

function issuerFault(issuer: string, http: GuardedHttp): string | undefined {
  const url = URL.canParse(issuer) ? new URL(issuer) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash)
    return 'must be a URL such as https://login.example.com, with no query or password';
  if (url.pathname.includes('/.well-known/')) return 'must be the issuer alone, without /.well-known/…';
  if (url.hostname === 'login.microsoftonline.com' && /^\/(?:common|organizations|consumers)\b/i.test(url.pathname))
    return "would admit anybody's directory; put your own directory's id in its path";
  try {
    http.refuseObvious(url, { needsTls: true });
    return undefined;
  } catch (error) {
    if (error instanceof OutboundError) return error.message;
    throw error;
  }
}

function keyFault(key: Record<string, unknown>): string | undefined {
  if ('d' in key || 'k' in key) return 'holds a private key; give the public keys alone';
  try {
    return void createPublicKey({ key, format: 'jwk' });
  } catch {
    return 'holds an entry that is no RSA, EC or OKP public key';
  }
}

const secretIn = (...texts: (string | undefined)[]) =>
  texts.some((text) => text !== undefined && maskText(text) !== text) &&
  'looks like it holds a credential, and these settings are stored for ever';

const unknownFleet = (fleet: string | null | undefined, fleets: readonly string[]) =>
  typeof fleet === 'string' && !fleets.includes(fleet) && `there is no fleet "${fleet}"`;

function providerFaults({ issuer, client_id, roles }: Provider, fleets: readonly string[], http: GuardedHttp): Faults {
  const ofRoles = roles.map(({ group, fleet }, at) => [
    `sign_in.roles.${at}`,
    unknownFleet(fleet, fleets) || secretIn(group),
  ]);
  return {
    'sign_in.issuer': issuerFault(issuer, http),
    'sign_in.client_id': secretIn(client_id),
    ...Object.fromEntries(ofRoles),
  };
}

function workloadFaults(
  all: readonly Workload[],
  at: number,
  rule: Workload,
  fleets: readonly string[],
  http: GuardedHttp,
): Faults {
  const { name, issuer, audience, claims, fleet, jwks, owner, labels = {} } = rule;
  withoutSecrets(labels);
  const isRepeated = all.slice(0, at).some((other) => other.name.toLowerCase() === name.toLowerCase());
  return {
    [`workloads.${at}`]: secretIn(
      name,
      issuer,
      audience,
      owner,
      ...Object.values(labels),
      ...Object.entries(claims).flatMap(([claim, globs]) =>
        [globs].flat().flatMap((glob) => partsOf(claim, String(glob))),
      ),
    ),
    [`workloads.${at}.name`]: isRepeated && `another workload is named "${name}"`,
    [`workloads.${at}.issuer`]: !jwks && issuerFault(issuer, http),
    [`workloads.${at}.claims`]:
      ownershipOf(rule) === undefined &&
      "these would match anybody's workload; name the owner without a wildcard, as in repository_owner_id, repository: OWNER/*, namespace_id or sub: system:serviceaccount:NAMESPACE:*",
    [`workloads.${at}.fleet`]: unknownFleet(fleet, fleets),
    [`workloads.${at}.jwks`]: jwks?.keys.map(keyFault).find(Boolean),
  };
}

export function refuseFaults(
  { sign_in, workloads }: IdentityChange,
  fleets: readonly string[],
  http: GuardedHttp,
): void {
  const faults = [
    sign_in ? providerFaults(sign_in, fleets, http) : {},
    ...(workloads ?? []).map((rule, at, all) => workloadFaults(all, at, rule, fleets, http)),
  ];
  const errors = faults
    .flatMap((some) => Object.entries(some))
    .flatMap(([path, message]) => (message ? { path, message } : []));
  if (errors.length > 0)
    throw new Refusal('invalid', errors.map(({ path, message }) => `${path}: ${message}`).join('; '), { errors });
}

export const warningsOn = ({ sign_in, workloads }: StoredSettings): string[] => [
  ...(sign_in?.roles.length === 0 ? ['No group has a role, so nobody can sign in.'] : []),
  ...workloads
    .filter(({ audience }) => audience.includes('TENANT_ID'))
    .map(({ name }) => `The audience of "${name}" has the words TENANT_ID. Put the tenant's id in their place.`),
  ...workloads
    .filter((rule) => ownershipOf(rule) === 'name')
    .map(
      ({ name }) =>
        `The workload "${name}" knows its owner by a name, which somebody else can take once it is given up. Match an id too, such as repository_owner_id or namespace_id.`,
    ),
];
