/** An agent's permissions, read from its own format and said in Gatehouse's terms. */
import type { Verdict } from '#contract';
import type { DefaultKind, MatchSpec } from '#engine';
import { problemAt, type Place, type Problem } from '../problem.js';

/** What an entry, or one part of it, is about. */
export interface Target {
  /** Absent if it is about every action. */
  readonly kind?: DefaultKind;
  readonly match: MatchSpec;
  readonly when?: string;
  /** It is about everything of its kind. */
  readonly isWhole?: boolean;
  /** It sets the default of its kind, in place of a rule. An allow that is whole always does. */
  readonly isDefault?: boolean;
}

export interface Translation {
  readonly targets?: readonly Target[];
  /** How the targets differ from what the entry meant. */
  readonly differences?: readonly string[];
  /** Why it cannot be said here. */
  readonly leftOut?: string;
  /** Why it had no effect in the agent. */
  readonly ignored?: string;
}

export interface Example extends Place {
  readonly command: string;
  readonly matches: boolean;
}

export interface Entry extends Place, Translation {
  /** As its author would recognise it. It may hold a secret. */
  readonly text: string;
  /** Absent for a setting, and where it cannot be known. */
  readonly verdict?: Verdict;
  readonly message?: string;
  readonly examples?: readonly Example[];
  /** An allow that is there only so that an ask rule gets its turn under a default of deny. */
  readonly liftsDefault?: boolean;
}

export interface Permissions {
  /** Of two that set the same default, the later wins. */
  readonly entries: readonly Entry[];
  /** What the agent did with an action that no entry covers. */
  readonly otherwise: Partial<Record<DefaultKind, Verdict>>;
  /** The settings that have nothing to do with permissions. */
  readonly unrelated?: readonly Place[];
  readonly secrets?: readonly string[];
}

export const askingFirst: Permissions['otherwise'] = {
  command: 'ask',
  file_read: 'ask',
  file_write: 'ask',
  url: 'ask',
  tool: 'ask',
};

/** A fault for which the agent would refuse its file too. */
export class InvalidInput extends Error {
  readonly problem: Problem;

  constructor(place: Place, message: string) {
    super(message);
    this.problem = problemAt(place, message);
  }
}

const MAX_ENTRIES = 5000;

/** Called before the entries are translated, so that a huge list is refused at once. */
export function checkCount(entries: readonly Place[]): void {
  const surplus = entries[MAX_ENTRIES];
  if (surplus) throw new InvalidInput(surplus, `there are more than ${MAX_ENTRIES} entries; import the file in parts`);
}
