/** A dry run, in this process or at the server. */
import type { Evaluation, EvaluationRequest } from '#contract';
import { claimedKey, decide, preparePolicy, type PolicySpec } from '#engine';
import { choosePolicy } from './policy-source.js';

export interface DryRun {
  /** Which policy answers, to be shown to the person. */
  readonly policy: string;
  evaluate(request: EvaluationRequest): Promise<Evaluation>;
}

function inProcess(name: string, spec: PolicySpec): DryRun {
  const policy = preparePolicy(spec);
  return {
    policy: name,
    async evaluate({ fleet: _, ...request }) {
      const outcome = decide(policy, request, { key: claimedKey(request) });
      const { verdict, rule, reason, findings } = outcome;
      return { verdict, rule, reason, findings, policy_revision: 0, trace: outcome.trace() };
    },
  };
}

export async function openDryRun(policyFile: string | undefined): Promise<DryRun> {
  const source = await choosePolicy(policyFile);
  return 'spec' in source
    ? inProcess(source.name, source.spec)
    : { policy: source.name, evaluate: source.client.evaluate };
}
