/** The package's `./engine` entry: the pure engine with the policy compiler. No I/O, no server, and so no record. */
import type { EvaluationRequest, Finding } from '#contract';
import {
  decide as decidePurely,
  preparePolicy,
  type Facts as EngineFacts,
  type Grantable,
  type Outcome,
  type Policy,
} from '#engine';
import { compileLayer, effectivePolicy, formatProblem, type PolicyDocument, type Problem } from './index.js';

export type { Action, DecisionRequest, Finding, RuleRef, Trace, Verdict } from '#contract';
export { catalogue, defaultPolicySpec, engineVersion, maskText, preparePolicy, redact } from '#engine';
export type { Outcome, Policy, PolicySpec } from '#engine';
export { compileLayer, effectivePolicy, formatProblem, type PolicyDocument, type Problem } from './index.js';

export class PolicyError extends Error {
  override name = 'PolicyError';

  constructor(readonly problems: readonly Problem[]) {
    super(problems.map((problem) => formatProblem(problem, 'policy')).join('\n'));
  }
}

/** A policy's YAML, with the files that it names, ready for `decide`. With no source it is the default policy. */
export function compilePolicy(source = '', files?: PolicyDocument['files']): Policy {
  const compiled = compileLayer({ source, files }, 'org');
  if (!compiled.ok) throw new PolicyError(compiled.errors);
  return preparePolicy(effectivePolicy(compiled.layer).spec);
}

/** Where the policy has a rule that depends on the time, and `facts.now` is not given, it reads the clock. */
export const decide: typeof decidePurely = (policy, request, facts = {}, effort) => {
  const needsClock = policy.readsClock && facts.now === undefined;
  return decidePurely(
    policy,
    request,
    needsClock ? Object.create(facts, { now: { value: Date.now() } }) : facts,
    effort,
  );
};

export interface Facts extends EngineFacts {
  /** For `evaluate` only. The same as `key.unattended`, but it does not make the request unattended. */
  readonly unattendedKey?: boolean;
  /** For `evaluate` only. The id of a grant in force that covers this finding. */
  readonly grantFor?: (grantable: Grantable, finding: Finding) => string | undefined;
}

/** The first release's form of `decide`, which asks a function for grants. */
export function evaluate(policy: Policy, request: EvaluationRequest, given: Facts = {}, effort?: number): Outcome {
  // The released facts are read by name, since a spread leaves out the getters of a class.
  const { frozen, paired, unattendedKey, grantFor, ...rest } = given;
  const key = unattendedKey && request.unattended ? { unattended: true } : undefined;
  const facts = { frozen, paired, key, ...rest };
  const outcome = decide(policy, request, facts, effort);
  if (!grantFor) return outcome;
  let grants: Facts['grants'];
  const withGrants = {
    ...facts,
    // Read inside `decide`, so that an exception in `grantFor` is a denial like any other fault.
    get grants() {
      return (grants ??= outcome.grantCandidates().flatMap(({ grantable, finding, position }) => {
        const id = grantFor(grantable, finding);
        return id === undefined ? [] : { id, finding, position };
      }));
    },
  };
  return decide(policy, request, withGrants, effort);
}
