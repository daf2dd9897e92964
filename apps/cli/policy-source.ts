/** Dry runs, masking and the sandbox's settings, by a file's policy, the configured server's, or the default one. */
import type { Evaluation, EvaluationRequest, Redaction, Sandbox } from '#contract';
import { claimedKey, decide, preparePolicy, redaction, sandboxOf, type PolicySpec } from '#engine';
// Not lazily: the bundler would then keep all that the engine's imports reach, and zod with the contract.
import { localPolicy } from './policy-file.js';
import { configuredServer } from './profile.js';

export interface PolicySource {
  /** Which policy answers, to be shown to the person. */
  readonly name: string;
  readonly evaluate: (request: EvaluationRequest) => Promise<Evaluation>;
  readonly redact: (value: unknown) => Promise<Redaction>;
  readonly sandbox: () => Promise<Sandbox>;
}

function inProcess(name: string, spec: PolicySpec): PolicySource {
  const policy = preparePolicy(spec);
  return {
    name,
    async evaluate(request) {
      const outcome = decide(policy, request, { key: claimedKey(request), now: Date.now() });
      const { verdict, rule, reason, findings, advice, would, demands } = outcome;
      const notes = request.memory && [...outcome.notes];
      return {
        verdict,
        rule,
        reason,
        findings,
        advice,
        would,
        policy_revision: 0,
        trace: outcome.trace(),
        demands,
        notes,
      };
    },
    redact: async (value) => redaction(policy.guards, value),
    sandbox: async () => sandboxOf(spec.guards),
  };
}

/** A configured server that cannot be reached is an error, never a reason to fall back. */
export async function openPolicy(file: string | undefined): Promise<PolicySource> {
  if (file !== undefined) return inProcess(file, localPolicy(file));
  const server = configuredServer();
  if (!server) return inProcess('the built-in default policy', localPolicy());
  const { connect } = await import('./connection.js');
  const { evaluate, redact, sandbox } = connect();
  return { name: `the server at ${server.url}`, evaluate, redact, sandbox };
}
