/** Who and what a request's demands permit. The server, the chats and the console all go by these. */
import type { ApprovalTerms, Choice } from './demands.js';

/** Groups are compared without regard to letter case, as most providers compare them. */
export function sharesGroup(some: readonly string[], others: readonly string[]): boolean {
  const known = new Set(some.map((group) => group.toLowerCase()));
  return others.some((group) => known.has(group.toLowerCase()));
}

export const countsFor = ({ by }: Pick<ApprovalTerms, 'by'>, groups: readonly string[]): boolean =>
  !by || sharesGroup(by, groups);

/** Whoever counts for one demand may answer, and with no demands any approver may. */
export const mayAnswer = (demands: readonly ApprovalTerms[] = [], groups: readonly string[] = []): boolean =>
  demands.length === 0 || demands.some((demand) => countsFor(demand, groups));

export const permitsChoice = (demands: readonly ApprovalTerms[] = [], choice: Choice): boolean =>
  choice === 'once' || choice === 'deny' || demands.every(({ choices }) => choices?.includes(choice) ?? true);

/** In seconds. Infinity if no demand sets a limit. */
export const longestGrant = (demands: readonly ApprovalTerms[] = []): number =>
  Math.min(...demands.map(({ max_grant }) => max_grant ?? Infinity));

/** A host cannot say who answered it, so it cannot meet such terms. */
export const namesPeople = ({ by, count }: Pick<ApprovalTerms, 'by' | 'count'>): boolean =>
  by !== undefined || count > 1;
