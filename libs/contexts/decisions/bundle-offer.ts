/** Each live answer tells an agent whether its bundle still holds, so that it needs no request of its own to find out. */
import type { Decision } from '#contract';
import { notesOfAsk } from '#engine';
import type { Epoch } from '#platform';
import type { Evaluated } from './policy-evaluator.js';

/** The epoch changes with everything that a bundle holds. */
export const bundleVersion = (epoch: Epoch): string => epoch.slice(0, 13);

export function bundleOffer(epoch: Epoch, { active, facts, outcome }: Evaluated): Decision['bundle'] {
  if (!active.settings.offline || facts.frozen) return undefined;
  const notes = outcome.verdict === 'ask' ? notesOfAsk(outcome.notes, false) : outcome.notes;
  return { version: bundleVersion(epoch), notes: facts.memory && notes.length > 0 ? [...notes] : undefined };
}
