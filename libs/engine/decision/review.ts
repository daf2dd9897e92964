/** Smart mode: which questions a model may settle in place of a person. */
import type { OpenFinding, Outcome } from '../outcome.js';
import type { PolicySpec } from '../policy-spec.js';

/** A model that saw only part of a command could not vouch for it. */
const MAX_REVIEWED_LENGTH = 8192;

/** What a tenant itself said to ask about stays with people, except `default: ask` under the same layer's `smart`. */
function mayClear({ finding, grantable }: OpenFinding, { mode }: PolicySpec['approvals']): boolean {
  if (!grantable || finding.category === 'instructions' || finding.category === 'opaque') return false;
  if (finding.rule === 'policy.default') return finding.source !== 'org' || mode.source === 'org';
  return finding.source === 'builtin';
}

export function modelMayClear(
  { approvals }: PolicySpec,
  { step, request: { action }, open }: Pick<Outcome, 'step' | 'request' | 'open'>,
): boolean {
  if (approvals.mode.value !== 'smart' || step !== 'ask') return false;
  if (action.kind !== 'command' || action.command.length > MAX_REVIEWED_LENGTH) return false;
  return open.every((each) => mayClear(each, approvals));
}
