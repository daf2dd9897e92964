/** An approval in words, the same in a terminal and in a chat. Each is one line with nothing hidden in it. */
import { contextEntries } from './action-text.js';
import type { Approval } from './approvals.js';
import { approvalCoverage, approvalUncovered, grantLimits, phraseText } from './grant-text.js';
import { visibleLine } from './visible.js';

export function approvalAsker({ action, agent, key_name, fleet, requested_by, repeats }: Approval): string {
  const who = agent && agent !== key_name ? `${agent} (key ${key_name})` : key_name;
  const where = 'cwd' in action && action.cwd ? `, in ${action.cwd}` : '';
  return visibleLine(
    `${who} of the fleet ${fleet} asks${repeats ? ' again' : ''}${requested_by ? ` for ${requested_by}` : ''}${where}:`,
  );
}

/** Where the agent says that it is. Each value is quoted, and cut at `longest` characters. Empty if it did not say. */
export const approvalContext = ({ context }: Approval, longest?: number): string =>
  contextEntries(context)
    .map(({ name, value }) => phraseText([`${name} `, { quote: value }], longest))
    .join(', ');

export function approvalRisks({ findings, review }: Approval): string[] {
  const reasons = new Set(findings.filter(({ cleared }) => !cleared).map(({ reason }) => reason));
  return [...reasons, ...(review ? [`${review.model} rates the risk ${review.risk}: ${review.assessment}`] : [])].map(
    visibleLine,
  );
}

/** What `session` and `always` would leave standing. Empty where they would leave nothing. */
export function approvalOffer(approval: Approval, longest?: number): string {
  if (approval.covers.length === 0) return '';
  const covered = ['A grant would cover: ', ...approvalCoverage(approval, 'exact')];
  return `${phraseText(approvalUncovered(approval), longest)} ${phraseText(covered, longest)}`.trim();
}

export function approvalOutcome(approval: Approval): string {
  const { status, cause, choice, answered_by, answered_with, expires_at } = approval;
  if (status === 'pending') return `Denied at ${expires_at.slice(11, 19)} UTC unless somebody answers.`;
  if (status === 'expired') return 'Nobody answered in time, so it was denied.';
  if (status === 'withdrawn') return 'The agent withdrew it, so it needs no answer.';
  if (cause === 'key_revoked') return "The agent's key was revoked, so it was denied.";
  const along = answered_with ? ', along with another request' : '';
  const by = answered_by ? ` by ${visibleLine(answered_by.id)}${along}` : '';
  return status === 'approved'
    ? `Approved (${choice})${by}. ${grantLimits(approval)}`.trim()
    : `Denied${by}${cause === 'freeze' ? ', who froze the fleet' : ''}.`;
}
