/** Whether a rule's claims say whose workloads it means. On a shared issuer anybody can get a token, for any audience. */
import type { Workload } from '#contract';
import { isGlob } from '#engine';

/** `name`: somebody else can register it once it is given up. `fixed`: nobody else can come by it. */
export type Ownership = 'name' | 'fixed';

type Test = readonly [claim: RegExp, start: RegExp, Ownership];

/** A value is tried up to its first wildcard, with a line feed after it if it has none. */
const whole = /^.+\n/;

/** Not `job_workflow_ref`: any repository can call a public reusable workflow. */
const knownForms: readonly Test[] = [
  [/^(?:repository(?:_owner)?|enterprise|(?:job_)?(?:project|namespace))_id$/, whole, 'fixed'],
  [/^sub$/, /^(?:repo:[^/:@]+@\d+\/|(?:repository(?:_owner)?|project)_id:\d+[:\n])/, 'fixed'],
  [/^sub$/, /^system:serviceaccount:[^:]+:/, 'fixed'],
  [/^sub$/, /^arn:[\w-]+:\w+::\d+:/, 'fixed'],
  [/^kubernetes\.io\.(?:namespace|serviceaccount\.uid)$/, whole, 'fixed'],
  [/^(?:repository_owner|enterprise)$/, whole, 'name'],
  [/^(?:repository|workflow_ref|(?:job_)?(?:project|namespace)_path)$/, /^[^/]+[/\n]/, 'name'],
  [/^sub$/, /^(?:(?:repo|project_path):[^/:]+\/|repository_owner:[^:]+[:\n])/, 'name'],
];

/** For an issuer of another kind: a subject or its first two parts, or the whole of an id, an organisation or an address. */
const otherForms: readonly Test[] = [
  [/^sub$/, whole, 'fixed'],
  [/^sub$/, /^(?:https?:\/\/)?(?!https?:)[^:/]+[:/]+[^:/]+[:/]/, 'name'],
  [
    /(?:^|[_./-])(?:(?:org|organi[sz]ation|tenant|account|project|client|app)(?:[_-]?(?:id|slug))?|[ot]id|email)$/,
    whole,
    'fixed',
  ],
];

/** An issuer whose keys are given in place is the organisation's own, so its own kinds of claim are taken at their word. */
const ownForms: readonly Test[] = [
  [
    /^(?!ref|\w+_ref|env|workflow|job_|event_|run|pipeline_|repository|project|namespace_|kubernetes\.|ci_|deploy|email|actor|user_|sha$|aud$|iss$)/,
    /^./,
    'name',
  ],
];

const sharedDomain = /@(?:g(?:oogle)?mail\.com|outlook\.com|(?:appspot|developer|cloudbuild)\.gserviceaccount\.com)$/i;

const sharedIssuer = /^https:\/\/(?:token\.actions\.githubusercontent\.com|gitlab\.com)\/?$/i;

/** A subject of one of these forms is held to that form, whoever issues it. */
const knownSubjects = [
  'repo:',
  'repository',
  'project_',
  'environment:',
  'ref:',
  'job_workflow_ref:',
  'system:',
  'arn:',
];

type Trusted = Pick<Workload, 'issuer' | 'jwks' | 'claims'>;

function ownershipBy({ issuer, jwks }: Trusted, claim: string, glob: string): Ownership | undefined {
  if (claim === 'email' && /^\*@[\w.-]+$/.test(glob)) return sharedDomain.test(glob) ? undefined : 'name';
  const start = isGlob(glob) ? (/^[^*?[\n]*/.exec(glob)?.[0] ?? '') : `${glob}\n`;
  const isKnownSubject =
    claim === 'sub' && knownSubjects.some((form) => form.startsWith(start) || start.startsWith(form));
  const tests =
    sharedIssuer.test(issuer) || isKnownSubject
      ? knownForms
      : [...knownForms, ...otherForms, ...(jwks ? ownForms : [])];
  return tests.find(([name, value]) => name.test(claim) && value.test(start))?.[2];
}

/** The best that one claim gives for all of its values. Undefined if the rule would match anybody's workload. */
export function ownershipOf(rule: Trusted): Ownership | undefined {
  const given = Object.entries(rule.claims).map(([claim, globs]) =>
    [globs].flat().map((glob) => ownershipBy(rule, claim, String(glob))),
  );
  if (given.some((each) => each.every((ownership) => ownership === 'fixed'))) return 'fixed';
  return given.some((each) => each.every(Boolean)) ? 'name' : undefined;
}
