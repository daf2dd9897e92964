/** The package's `./engine` entry: the pure engine with the policy compiler. No I/O, no server, and so no record. */
import { preparePolicy, type Policy } from '#engine';
import { compileLayer, effectivePolicy, formatProblem, type PolicyDocument, type Problem } from './index.js';

export type { Action, DecisionRequest, Finding, RuleRef, Trace, Verdict } from '#contract';
export {
  catalogue,
  defaultPolicySpec,
  decide as evaluate,
  engineVersion,
  maskText,
  preparePolicy,
  redact,
} from '#engine';
export type { Facts, Outcome, Policy, PolicySpec } from '#engine';
export { compileLayer, effectivePolicy, formatProblem, type PolicyDocument, type Problem } from './index.js';

export class PolicyError extends Error {
  override name = 'PolicyError';

  constructor(readonly problems: readonly Problem[]) {
    super(problems.map((problem) => formatProblem(problem, 'policy')).join('\n'));
  }
}

/** A policy's YAML, with the files that it names, ready for `evaluate`. With no source it is the default policy. */
export function compilePolicy(source = '', files?: PolicyDocument['files']): Policy {
  const compiled = compileLayer({ source, files }, 'org');
  if (!compiled.ok) throw new PolicyError(compiled.errors);
  return preparePolicy(effectivePolicy(compiled.layer).spec);
}
