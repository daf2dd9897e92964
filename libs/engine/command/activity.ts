/** What a command does, in order, as far as it tells an agent's own work from other people's, and which scripts run. */
import type { Activity } from '#contract';
import type { Invocation, Word } from './invocation.js';
import type { Language } from './program.js';

/** A file that is run. Its text is not part of the command. */
export interface ScriptRun extends Activity {
  readonly kind: 'runs';
  readonly invocation: Invocation;
  /** Absent if the file itself says, by its `#!` line or its name. */
  readonly language?: Language;
  /** Its positional parameters from `$0`, or the words that follow a target's name. */
  readonly args?: readonly Word[];
  /** This same command wrote it, so that text has been judged already. */
  readonly wasRead?: boolean;
}

/** A file that is written, and that may be run later. */
export interface Save {
  readonly kind: 'saves';
  readonly path: string;
  /** Absent if it cannot be known. */
  readonly text?: string;
  readonly copyOf?: string;
  /** Nothing of its earlier text is left, whichever branches are taken. */
  readonly replaces: boolean;
  readonly cwd?: string;
}

/** A program that talks to a service whose address is not in the command. */
export interface ServiceCall extends Activity {
  readonly kind: 'connects';
  readonly caller: Invocation;
}

export type CommandActivity = Activity | ScriptRun | Save | ServiceCall;

/** Stands for a path that cannot be known, and so may be any. */
export const ANY_PATH = '$PATH_UNKNOWN';

/** The `name` of an `unstashes`. Without one, the top stash is dropped. */
export const Unstash = {
  pop: 'pop',
  apply: 'apply',
  /** A stash that may not be the top one is put back. */
  other: 'other',
  /** None of the session's stashes is known to be on top any more. */
  all: 'all',
} as const;
