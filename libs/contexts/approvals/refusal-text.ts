/** Why somebody's answer does not count. A chat shows only the first 200 characters. */
import { progressText, visibleLine, type Approval } from '#contract';
import type { RefusalCause, Refused } from './events.js';

const viaIssuer = 'Duties are separated here, so a key also counts as whoever issued it.';

export function refusalText({ cause, by_issuer }: Refused, approval: Approval): string {
  const { demands = [], choices } = approval;
  const texts: Record<RefusalCause, (string | undefined)[]> = {
    self_approval: [
      'The policy does not let the requester approve. Somebody else must answer; you can still deny.',
      by_issuer && viaIssuer,
    ],
    group: [
      `Only members of ${[...new Set(demands.flatMap(({ by = [] }) => by))].join(' or ')} may answer this request.`,
    ],
    same_person: [
      'Your approval is already counted, and one person counts once.',
      by_issuer && viaIssuer,
      progressText(approval),
    ],
    choice: [`The policy does not allow that choice here. Answer ${choices.join(' or ')}.`],
  };
  return visibleLine(texts[cause].filter(Boolean).join(' '));
}
