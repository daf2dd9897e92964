/** How a language plugs into the analyser: a reader turns its text into invocations. */
import type { Hit } from '../rule.js';
import type { CommandActivity } from './activity.js';
import type { Budget } from './budget.js';
import type { DataFlow } from './data-flow.js';
import type { Connection, Effect } from './effect.js';
import type { Input, Invocation, Word } from './invocation.js';
import type { Limit } from './limits.js';
import type { Language, Report } from './program.js';

/** A text to read, and the circumstances in which it would run. */
export interface Source {
  /** A part that the outer shell fills with something unknown keeps its spelling (`$X`). */
  readonly text: string;
  readonly cwd?: string;
  readonly env: ReadonlyMap<string, Word>;
  /** Its positional parameters from `$0`, when they are known. */
  readonly args?: readonly Word[];
  readonly input?: Input;
  /** The shell, interpreter or client that runs it; absent for the whole command. */
  readonly parent?: Invocation;
  readonly remote: boolean;
  /** The text is a guess at what would run, so an error in its syntax says nothing. */
  readonly tentative?: boolean;
  /** The file that it is the whole of. */
  readonly path?: string;
  /** The line of the whole command on which this text starts. */
  readonly line: number;
}

/** What readers and reports call back into. It is declared apart from `CommandAnalyser`, which imports them. */
export interface Analyser {
  readonly invocations: readonly Invocation[];
  readonly effects: Effect[];
  readonly connections: Connection[];
  readonly activities: CommandActivity[];
  readonly targets: Map<Invocation, Word>;
  readonly budget: Budget;
  readonly flow: DataFlow;
  /** Records a program that would run, turns its redirects into effects, and has the known program of that name inspect it. */
  run(invocation: Invocation): void;
  /** Reports on behalf of an invocation already run, as an interpreter's reader does for `source.parent`. */
  reportFor(invocation: Invocation): Report;
  /** Hands a text to the reader of its language. */
  read(language: Language, source: Source): void;
  hit(hit: Hit): void;
  isHarmlessHelper(invocation: Invocation): boolean;
  /** The text is not valid in its language, so what would run cannot be known. */
  syntaxError(source: Source, message: string, line?: number): void;
  /** Runs one level deeper; throws `LimitReached` past the limit on nesting. */
  nested<T>(read: () => T): T;
  /** Charges the budget, which throws `LimitReached` once even skimming costs too much. */
  spend(work: number): void;
  /** Reads one part of a text. If a limit ends that early, it is reported on this line and the answer is false. */
  attempt(line: number, read: () => void): boolean;
  /** Reports a limit, by default on the line being attempted. */
  reportLimit(limit: Limit, line?: number): void;
}

export type Reader = (source: Source, analyser: Analyser) => void;
