/** What the rules behind an ask demand of its answer. */
import { namesPeople } from '#contract';
import type { Outcome } from '../outcome.js';
import type { Hit } from '../rule.js';

/** A fleet's rule may object to the host, but only the organisation's can stand in for `approvals.host_ask`. */
function hostAskOf({ rule: { approval }, source }: Hit): boolean | undefined {
  if (!approval) return undefined;
  if (namesPeople(approval) || approval.host_ask === false) return false;
  return source === 'org' ? approval.host_ask : undefined;
}

/** `open` is every open hit, shown or not, so that a flood of findings hides no demand. */
export function demandsOf(open: readonly Hit[]): Pick<Outcome, 'demands' | 'hostAsk'> | undefined {
  const byRule = new Map(
    open.flatMap(({ rule: { id, approval }, source }) =>
      approval ? [[`${source} ${id}`, { rule: id, ...approval }] as const] : [],
    ),
  );
  if (byRule.size === 0) return undefined;
  const votes = open.map(hostAskOf);
  return { demands: [...byRule.values()], hostAsk: votes.includes(false) ? false : votes.every(Boolean) || undefined };
}
