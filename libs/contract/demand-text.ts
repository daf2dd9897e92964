/** A rule's demands, and how far they are met, in the same words everywhere. */
import type { Approval } from './approvals.js';
import { longestGrant, namesPeople } from './demand-checks.js';
import type { ApprovalTerms } from './demands.js';
import { spanText } from './duration.js';
import { visibleLine } from './visible.js';

const people = (count: number, by?: readonly string[], more = ''): string =>
  `${count} ${more}${count === 1 ? 'person' : 'people'}${by ? ` from ${by.join(' or ')}` : ''}`;

/** Such as `2 people from sre, only once, never by the host`. */
export function termsText({ by, count, choices, max_grant, host_ask }: ApprovalTerms): string {
  const offered = choices && new Set(['once', ...choices.filter((choice) => choice !== 'deny')]);
  const parts = [
    people(count, by),
    offered && `only ${[...offered].join(' or ')}`,
    max_grant !== undefined && `grants of up to ${spanText(max_grant)}`,
    host_ask !== undefined && (host_ask ? 'or the host asks' : 'never by the host'),
  ];
  return visibleLine(parts.filter(Boolean).join(', '));
}

export const approverNames = ({ answers = [] }: Partial<Pick<Approval, 'answers'>>): string[] =>
  answers.filter(({ choice }) => choice !== 'deny').map(({ by }) => by.id);

interface Answered {
  readonly outcome: string;
  readonly approvers?: readonly string[];
  readonly answered_by?: { readonly id: string } | null;
}

/** Everybody who approved it, or else whoever ended it. */
export const whoAnswered = ({ outcome, approvers, answered_by }: Answered): string | undefined =>
  (outcome === 'approved' && approvers?.join(' and ')) || answered_by?.id;

export const answererText = (approval: Approval): string | undefined =>
  whoAnswered({ outcome: approval.status, approvers: approverNames(approval), answered_by: approval.answered_by });

/** Who has approved a pending request, and who still must. Empty where any one approver will do. */
export function progressText(approval: Approval): string {
  const unmet = (approval.demands ?? []).filter((demand) => namesPeople(demand) && demand.approved < demand.count);
  if (approval.status !== 'pending' || unmet.length === 0) return '';
  const needed = unmet.map(({ by, count, approved }) => people(count - approved, by, approved > 0 ? 'more ' : ''));
  const given = approverNames(approval).join(', ');
  return visibleLine(`${given && `Approved so far by ${given}. `}It needs ${[...new Set(needed)].join(' and ')}.`);
}

export function grantCapText({ demands }: Pick<Approval, 'demands'>): string {
  const seconds = longestGrant(demands);
  return Number.isFinite(seconds) ? `A grant lasts ${spanText(seconds)} at most.` : '';
}
