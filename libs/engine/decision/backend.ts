/** Which built-in findings an isolated backend makes harmless. */
import type { DecisionRequest, EnvType } from '#contract';
import type { PolicySpec } from '../policy-spec.js';
import type { Category, Hit } from '../rule.js';
import { isBuiltin } from './allowlist-entry.js';
import { alwaysAsks } from './rules.js';

const EVERY_BACKEND: readonly Category[] = ['blocklist', 'ssrf', 'identity'];
const REACHES_OUT: readonly Category[] = ['database', 'infrastructure'];

export const isSandbox = (backend: EnvType): boolean => backend !== 'local' && backend !== 'ssh';

export function isIsolated({ guards }: PolicySpec, { env_type: backend = 'local', action }: DecisionRequest): boolean {
  // Only commands and file tools run inside the backend; an MCP server or a new container is outside it.
  if (action.kind !== 'command' && action.kind !== 'file') return false;
  if (backend === 'docker') return !guards.allowedMounts?.value.length;
  return isSandbox(backend);
}

export function staysInside({ approvals }: PolicySpec, hit: Hit): boolean {
  const { rule } = hit;
  if (!isBuiltin(hit) || EVERY_BACKEND.includes(rule.category)) return false;
  if (approvals.containerGuards === 'off') return true;
  const outward = hit.outward || rule.outward || hit.invocation?.remote || REACHES_OUT.includes(rule.category);
  return !outward && !alwaysAsks(rule);
}
