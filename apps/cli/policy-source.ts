/** Chooses whose policy answers: a file's, the configured server's, or the default one. */
import type { Client } from '#client/node';
import { defaultPolicySpec, type PolicySpec } from '#engine';
import { configuredServer } from './profile.js';

/** `name` is to be shown to the person. */
type PolicySource = { readonly name: string } & ({ readonly spec: PolicySpec } | { readonly client: Client });

/** A configured server that cannot be reached is an error, never a reason to fall back. */
export async function choosePolicy(file: string | undefined, as?: 'agent'): Promise<PolicySource> {
  if (file !== undefined) {
    const { loadPolicyFile } = await import('./policy-file.js');
    return { name: file, spec: loadPolicyFile(file) };
  }
  const server = configuredServer(as);
  if (!server) return { name: 'the built-in default policy', spec: defaultPolicySpec };
  const { connect } = await import('./connection.js');
  return { name: `the server at ${server.url}`, client: connect(as) };
}
