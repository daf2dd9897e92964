/** The exact entries that one approval is evidence for. */
import { visibleLine } from '#contract';
import { exactEntry, type OpenFinding } from '#engine';
import { isSafe } from '../safety/safety.js';
import { trialOf, type Entry } from './entry.js';
import { replay, type Prompt } from './prompt.js';

export interface Spelling extends Entry {
  /** The invocation that is cleared, as `exactEntry` spells it. */
  readonly invocation: string;
}

const maxLength = 500;
const MASK = /\*{3}|REDACTED/;
/** A normalised command that carries another to a different host or container. */
const CARRIER = /^(?:ssh|mosh) |^(?:docker|docker-compose|podman|nerdctl|kubectl|oc|lxc|incus) (?:.* )?(?:exec|run) /;

/** An admin must be able to read all of an entry, and to see what it says. */
const isLegible = (text: string): boolean => text.length <= maxLength && !MASK.test(text) && visibleLine(text) === text;

/** No entry of a fleet's clears one of the organisation's own rules. */
const needsOrganisation = ({ finding }: OpenFinding): boolean =>
  finding.source === 'org' && finding.rule !== 'policy.default';

export function spellingsOf(prompt: Prompt): Spelling[] {
  const outcome = replay(prompt);
  if (outcome.open.some(({ finding }) => finding.destructive)) return [];

  const byInvocation = new Map<string, { words: readonly string[]; open: OpenFinding[] }>();
  for (const open of outcome.open) {
    const words = open.invocation;
    if (!words || !isLegible(words.join(' '))) continue;
    const invocation = exactEntry(words);
    byInvocation.set(invocation, { words, open: [...(byInvocation.get(invocation)?.open ?? []), open] });
  }

  const carriers = byInvocation.size > 0 ? outcome.trace().commands.filter((command) => CARRIER.test(command)) : [];
  const spellings = [...byInvocation].flatMap(([invocation, { words, open }]): Spelling | [] => {
    const fleet = open.some(needsOrganisation) ? null : prompt.fleet;
    const carrier = carriers.find((command) => command !== invocation && words.every((word) => command.includes(word)));
    if (carrier === undefined) return { pattern: invocation, fleet, invocation };
    // Approving `ssh staging systemctl restart web` says nothing about that command here, or on another host.
    const entry = { pattern: carrier, fleet };
    const isSound = isLegible(carrier) && !/[*?[]/.test(carrier) && trialOf(entry)(prompt).cleared.length > 0;
    return isSound ? { ...entry, invocation } : [];
  });
  return spellings.filter(({ pattern }) => isSafe(pattern));
}
