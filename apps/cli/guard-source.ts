/** Masking and the sandbox's settings, in this process or at the server. */
import type { Redaction, Sandbox } from '#contract';
import { prepareGuards, redaction, sandboxOf, type PolicySpec } from '#engine';
import { choosePolicy } from './policy-source.js';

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
  const source = await choosePolicy(policyFile, as);
  if ('spec' in source) return inProcess(source.name, source.spec);
  const { redact, sandbox } = source.client;
  return { policy: source.name, redact, sandbox };
}
