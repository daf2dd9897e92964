/** Chooses whose guards apply: a policy file's, the configured server's, or the default policy's. */
import type { Redaction, Sandbox } from '#contract';
import { defaultPolicySpec, prepareGuards, redaction, sandboxOf, type PolicySpec } from '#engine';
import { connect } from './connection.js';
import { configuredServer } from './profile.js';

export interface GuardSource {
  /** Which policy answers, to be shown to the person. */
  readonly policy: string;
  readonly redact: (value: unknown) => Promise<Redaction>;
  readonly sandbox: () => Promise<Sandbox>;
}

function inProcess(policy: string, spec: PolicySpec): GuardSource {
  const guards = prepareGuards(spec.guards);
  return { policy, redact: async (value) => redaction(guards, value), sandbox: async () => sandboxOf(spec.guards) };
}

export async function openGuards(policyFile: string | undefined, as?: 'agent'): Promise<GuardSource> {
  if (policyFile !== undefined) {
    const { loadPolicyFile } = await import('./policy-file.js');
    return inProcess(policyFile, (await loadPolicyFile(policyFile)).spec);
  }
  const server = configuredServer(as);
  if (!server) return inProcess('the built-in default policy', defaultPolicySpec);
  const { redact, sandbox } = connect(as);
  return { policy: `the server at ${server.url}`, redact, sandbox };
}
