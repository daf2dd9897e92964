/** The one function behind every verdict. */
import type { DecisionRequest } from '#contract';
import type { Facts, Outcome } from './outcome.js';
import type { PolicySpec } from './policy-spec.js';

export interface Policy {
  readonly spec: PolicySpec;
}

export const preparePolicy = (spec: PolicySpec): Policy => ({ spec });

export function evaluate(_policy: Policy, _request: DecisionRequest, _facts: Facts = {}): Outcome {
  throw new Error('The chain is not written yet.');
}
