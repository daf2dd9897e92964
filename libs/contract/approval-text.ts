/** An approval in words, the same in a terminal and in a chat. Each is one line with nothing hidden in it. */
import { contextEntries } from './action-text.js';
import type { Approval, SettlementCause } from './approvals.js';
import { answererText, grantCapText, progressText } from './demand-text.js';
import { findingText } from './finding-text.js';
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

/** Every medium puts this before a justification, which nobody has checked and which may be meant to persuade. */
export const justificationLabel = "The agent's own words, unverified";

/** Quoted, and cut at `longest` characters. Empty if the agent gave none. */
export const justificationText = ({ justification }: Pick<Approval, 'justification'>, longest?: number): string =>
  justification?.trim() ? phraseText([`${justificationLabel}: `, { quote: justification.trim() }], longest) : '';

/** The lines of scripts that the person is asked about, which the action itself does not show. */
export function approvalScriptLines({ findings }: Approval): string[] {
  const inScripts = findings.filter(({ file, cleared }) => file !== undefined && !cleared);
  return [...new Set(inScripts.map(findingText))].map(visibleLine);
}

/** What must be said beside a write's change, if anything. */
export function changeCaveat({ change, change_truncated }: Approval): string {
  if (change_truncated) return 'The change is too long to show in full. What is left out would be written too.';
  return change === '' ? 'No line differs once secrets are masked. A secret itself may still change.' : '';
}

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
  return `${phraseText(approvalUncovered(approval), longest)} ${phraseText(covered, longest)} ${grantCapText(approval)}`.trim();
}

const endings: Partial<Record<SettlementCause, string>> = {
  key_revoked: "the agent's key was revoked",
  fleet_closed: 'its fleet was closed',
  suspension: 'the tenant was suspended',
};

/** What denied an approval by ending the agent's access. Undefined for any other cause. */
export const endingText = (cause?: SettlementCause | null): string | undefined => (cause ? endings[cause] : undefined);

export function approvalOutcome(approval: Approval): string {
  const { status, cause, choice, answered_with, expires_at } = approval;
  if (status === 'pending')
    return `${progressText(approval)} Denied at ${expires_at.slice(11, 19)} UTC unless somebody answers.`.trim();
  if (status === 'expired') return 'Nobody answered in time, so it was denied.';
  if (status === 'withdrawn') return 'The agent withdrew it, so it needs no answer.';
  const ending = endingText(cause);
  if (ending) return `${ending.charAt(0).toUpperCase()}${ending.slice(1)}, so it was denied.`;
  const along = answered_with ? ', along with another request' : '';
  const who = answererText(approval);
  const by = who ? ` by ${visibleLine(who)}${along}` : '';
  return status === 'approved'
    ? `Approved (${choice})${by}. ${grantLimits(approval)}`.trim()
    : `Denied${by}${cause === 'freeze' ? ', who froze the fleet' : ''}.`;
}
