/** Errors and warnings about a rule's `approval`. */
import { namesPeople, permitsChoice } from '#contract';
import { termsOf, type WrittenRule } from '../document/rule-shape.js';
import { problemAt, type Problem } from '../problem.js';
import { tooMany } from './entries.js';

const MAX_GROUPS = 50;

export function checkApproval(rule: WrittenRule): Problem[] {
  const [{ approval, verdict }, terms] = [rule, termsOf(rule)];
  if (!approval || !terms) return [];
  const { at, by = [], host_ask } = approval;
  if (verdict && verdict.value !== 'ask')
    return [problemAt(at, `${at.path} has no effect, since a rule that says ${verdict.value} asks nobody; remove it`)];
  const problems = by.slice(MAX_GROUPS, MAX_GROUPS + 1).map((group) => tooMany(group, MAX_GROUPS));
  if (host_ask?.value && namesPeople(terms))
    problems.push(
      problemAt(host_ask, `${host_ask.path} is true, but a host cannot meet "by" or a "count" above 1; remove one`),
    );
  return problems;
}

/** Completes "the rule ID …". */
export function doubtfulApproval(rule: WrittenRule): string | undefined {
  const terms = termsOf(rule);
  if (terms?.choices?.includes('once') === false)
    return 'leaves "once" out of its choices, but an approver may always give that; add it';
  if (terms?.max_grant && terms.max_grant < 60)
    return `ends its grants after ${terms.max_grant} seconds; if you meant hours, write ${terms.max_grant}h`;
  const leavesGrants = terms && (permitsChoice([terms], 'session') || permitsChoice([terms], 'always'));
  return terms?.max_grant && !leavesGrants ? 'has a max_grant, but none of its choices leaves a grant' : undefined;
}
