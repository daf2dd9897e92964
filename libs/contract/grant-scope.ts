/** How far an approver may widen a grant. */
import type { Approval } from './approvals.js';
import type { Finding } from './verdicts.js';

/**
 * The organisation's own rules that a grant here would cover. Only its own approvers may grant all of one, just as no
 * fleet's allowlist clears one. A scan rule names its file and not its layer, so it counts as the organisation's.
 */
export const organisationRules = ({ findings, covers }: Pick<Approval, 'findings' | 'covers'>): Finding[] =>
  findings.filter(
    ({ rule, source, cleared }) =>
      !cleared &&
      source !== 'builtin' &&
      !source.startsWith('fleet:') &&
      rule !== 'policy.default' &&
      covers.some((cover) => cover.rule === rule),
  );
