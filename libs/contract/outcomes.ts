/** The outcomes in which the agent was told yes, and those in which it was told no, by the policy or after an ask. */
import type { DecisionOutcome } from './decision-search.js';

export const outcomesByAnswer = {
  allow: ['allowed', 'approved'],
  deny: ['blocked', 'denied', 'expired'],
} satisfies Record<string, DecisionOutcome[]>;
