/** Smart mode: a model's rating may settle a question in place of a person. */
import { isSameFinding, type Rating } from '../facts.js';
import type { OpenFinding, Outcome } from '../outcome.js';
import type { ApprovalsSpec } from '../policy-spec.js';

/** A model that saw only part of a command could not vouch for it. */
const MAX_REVIEWED_LENGTH = 8192;

/** What a tenant itself said to ask about stays with people, except `default: ask` under the same layer's `smart`. */
function mayClear({ finding, grantable }: OpenFinding, { mode }: ApprovalsSpec): boolean {
  // The model is shown the command, and not the scripts that it runs.
  if (!grantable || finding.file || finding.category === 'instructions' || finding.category === 'opaque') return false;
  if (finding.rule === 'policy.default') return finding.source !== 'org' || mode.source === 'org';
  return finding.source === 'builtin';
}

function isReviewable({ step, request: { action }, open }: Outcome, approvals: ApprovalsSpec): boolean {
  if (approvals.mode.value !== 'smart' || step !== 'ask') return false;
  if (action.kind !== 'command' || action.command.length > MAX_REVIEWED_LENGTH) return false;
  return open.every((each) => mayClear(each, approvals));
}

export function withRating(outcome: Outcome, approvals: ApprovalsSpec, rating: Rating | undefined): Outcome {
  if (!isReviewable(outcome, approvals)) return outcome;
  if (!rating || !outcome.open.every(({ finding }) => rating.findings.some((rated) => isSameFinding(rated, finding))))
    return { ...outcome, needsRating: true };
  const { review } = rating;
  if (review.risk !== 'low') return { ...outcome, review };
  const reason = `Allowed for this run: ${review.model} rated it low risk. ${review.assessment}`.trim();
  return { ...outcome, review, verdict: 'allow', step: 'model', reason, open: [] };
}
