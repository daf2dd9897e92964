/** An allowlist entry in a layer, and trying it out on the engine. */
import type { Finding } from '#contract';
import { prepareEntries, type Outcome } from '#engine';
import { replay, type Prompt } from './prompt.js';

export interface Entry {
  readonly pattern: string;
  /** Null for the organisation's layer. */
  readonly fleet: string | null;
}

export const keyOf = ({ fleet, pattern }: Entry): string => `${fleet ?? ''}/${pattern}`;

export type Trial = (prompt: Prompt) => { readonly outcome: Outcome; readonly cleared: readonly Finding[] };

/** The entry goes last in the allowlist, so it is credited only with what nothing else clears. */
export function trialOf({ pattern, fleet }: Entry): Trial {
  const source = fleet === null ? 'org' : `fleet:${fleet}`;
  const added = prepareEntries([{ value: pattern, source }]);
  return (prompt) => {
    const { policy } = prompt;
    const outcome = replay(prompt, { ...policy, allowRules: [...policy.allowRules, added] });
    const isListed = policy.spec.approvals.allowlist.some(
      (entry) => entry.value === pattern && entry.source === source,
    );
    const cleared = outcome.findings.filter(({ cleared: by }) => by?.source === source && by.pattern === pattern);
    return { outcome, cleared: isListed ? [] : cleared };
  };
}
