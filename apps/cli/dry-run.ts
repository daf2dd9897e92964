/** Chooses where a dry run happens: against a policy file, at the configured server, or on the default policy. */
import type { Evaluation, EvaluationRequest } from '#contract';
import { defaultPolicySpec, evaluate, preparePolicy, type PolicySpec } from '#engine';
import { configuredServer } from './profile.js';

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
      const outcome = evaluate(policy, request, { unattendedKey: request.unattended });
      const { verdict, rule, reason, findings } = outcome;
      return { verdict, rule, reason, findings, policy_revision: 0, trace: outcome.trace() };
    },
  };
}

/** A configured server that cannot be reached is an error, never a reason to fall back. */
export async function openDryRun(policyFile: string | undefined): Promise<DryRun> {
  if (policyFile !== undefined) {
    const { loadPolicyFile } = await import('./policy-file.js');
    return inProcess(policyFile, (await loadPolicyFile(policyFile)).spec);
  }
  const server = configuredServer();
  if (!server) return inProcess('the built-in default policy', defaultPolicySpec);
  const { connect } = await import('./connection.js');
  return { policy: `the server at ${server.url}`, evaluate: connect().evaluate };
}
