/** What a token's claims make of its key: whether a rule applies, which workload it is, and its labels. */
import { v5 } from 'uuid';
import { cutAt, Labels } from '#contract';
import { compileGlob } from '#engine';
import { storableText, type Claims } from '../identity/claims.js';
import type { WorkloadRule } from '../identity/events.js';

/** The names of the rule's claims that the token does not meet. Letter case counts, as it does in a branch's name, and an address must be verified. */
export const unmetClaims = ({ claims: wanted }: WorkloadRule, claims: Claims): string[] =>
  Object.entries({ ...(wanted.email !== undefined && { email_verified: true }), ...wanted })
    .filter(([name, globs]) => ![globs].flat().some((glob) => claims.get(name)?.some(compileGlob(String(glob)))))
    .map(([name]) => name);

/** These differ between two tokens of one job or pod. */
const ofOneToken = new Set(['jti', 'iat', 'nbf', 'exp', 'auth_time', 'kubernetes.io.warnafter', 'uti', 'aio', 'rh']);

/** The same for every token of one job or pod, so that its sessions, grants and approvals outlast a renewal. */
export function keyIdOf({ id }: WorkloadRule, claims: Claims): string {
  const lasting = [...claims].filter(([name]) => !ofOneToken.has(name)).map((claim) => JSON.stringify(claim));
  return v5(lasting.sort().join(), id);
}

/** The claims of GitHub, GitLab and Kubernetes that say what a workload is, and those that say which run. */
const describing =
  `repository repository_owner project_path namespace_path ref ref_path ref_type ref_protected environment event_name
  pipeline_source workflow kubernetes.io.namespace kubernetes.io.serviceaccount.name`.split(/\s+/);
const locating = 'run_id run_attempt actor sha pipeline_id job_id user_login kubernetes.io.pod.name'.split(' ');

const shortNames: Record<string, string> = {
  'kubernetes.io.namespace': 'namespace',
  'kubernetes.io.serviceaccount.name': 'service_account',
  'kubernetes.io.pod.name': 'pod',
};

const longestLabel = 256;
/** A key's limit. The rule's own labels come first, then those of the claims that it matches. */
const mostLabels = 32;

const valueOf = (claims: Claims, name: string) => storableText(claims.get(name)?.join(',') ?? '', longestLabel, name);

const labelsFrom = (claims: Claims, names: readonly string[]): [string, string][] =>
  names
    .filter((name) => claims.has(name))
    .map((name): [string, string] => [
      Object.hasOwn(shortNames, name) ? String(shortNames[name]) : name,
      valueOf(claims, name),
    ])
    .filter((label) => Labels.safeParse(Object.fromEntries([label])).success);

export function labelsOf({ labels = {}, claims: matched }: WorkloadRule, claims: Claims): Labels {
  const all = new Map<string, string>();
  for (const [name, text] of Object.entries(labels))
    all.set(
      name,
      cutAt(
        text.replace(/\{([^{}]+)\}/g, (_, claim: string) => valueOf(claims, claim)),
        longestLabel,
      ),
    );
  for (const [name, value] of labelsFrom(claims, [...Object.keys(matched), ...describing]))
    if (!all.has(name) && all.size < mostLabels) all.set(name, value);
  return Object.fromEntries(all);
}

export const runOf = (claims: Claims): Labels => Object.fromEntries(labelsFrom(claims, locating));
