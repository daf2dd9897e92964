/**
 * What the engine knows of a program. One with subcommands is made by `defineProgram` (programs/define.ts); one without,
 * by `unixProgram`, `windowsProgram` or `cmdlet`, by how it takes its arguments. programs/index.ts lists them all.
 */
import type { Activity, Shell } from '#contract';
import type { Invocation, Word } from './invocation.js';
import type { RuleId } from './rules.js';

/** Code in an `other` language is not read, and is judged only by where it comes from. */
export type Language =
  Shell | 'python' | 'javascript' | 'ruby' | 'perl' | 'php' | 'lua' | 'r' | 'julia' | 'sql' | 'other';

export interface RunOptions {
  readonly remote?: boolean;
  readonly cwd?: Word;
  readonly env?: ReadonlyMap<string, Word>;
  /** The positional parameters of a script, from `$0`. */
  readonly args?: readonly Word[];
  /** It does not inherit the input, which the launcher has used up. */
  readonly detached?: boolean;
  /** It is a guess at what would run, so only its dangers count, and no error in its syntax. */
  readonly tentative?: boolean;
}

export interface PathOptions {
  /** A folder is taken with everything under it. */
  readonly recursive?: boolean;
}

/** What is reported about one invocation: its dangers, and its effects for the guards to judge. */
export interface Report {
  /** `cause` holds the words that make it dangerous, which an allowlist glob must spell out. */
  danger(rule: RuleId, reason: string, cause?: readonly Word[]): void;
  does(activities: readonly Activity[]): void;
  /** Says what the `git` findings that it goes on to report would lose. */
  risks(losses: readonly Activity[]): void;
  reads(path: Word, options?: PathOptions): void;
  /** Reads the file and sends it off the machine. */
  sends(path: Word, options?: PathOptions): void;
  sendsText(text: Word): void;
  writes(path: Word, options?: PathOptions): void;
  /** Writes the file with this text, or else with its input, so that running it later can be judged. */
  saves(path: Word, options?: { text?: Word; append?: boolean }): void;
  /** Writes `target` as a copy of `source`, or as a link to it. The source is not reported as read. */
  copies(source: Word, target: Word, options?: PathOptions & { link?: boolean }): void;
  /** Unpacks what it has read, or only these members, into a folder, whose files are then as foreign as the archive was. */
  unpacks(folder: Word, members?: readonly Word[]): void;
  /** Writes the file with something fetched or decoded, so running it later is remote code. */
  downloads(path: Word): void;
  /** A recursive delete is judged here, once for every language: hardline or `delete`, by its target. */
  deletes(path: Word, options?: { recursive?: boolean; cause?: readonly Word[] }): void;
  fetches(url: Word): void;
  /** Reaches a host by another protocol, or one that is not known. Only the policy's own rules and defaults judge that. */
  connects(address?: Word): void;
  /** Names the host, container or pod in which its remote commands run. */
  runsOn(target: Word | undefined): void;
  mounts(source: Word): void;
  /** Starts another program, which inherits this one's input. */
  runs(words: readonly Word[], options?: RunOptions): void;
  /** Runs source text. Text that is not known is `opaque` or `remote-code`, by where it comes from. */
  evaluates(language: Language, code: Word, options?: RunOptions): void;
  /** Runs whatever arrives on its standard input. */
  evaluatesInput(language: Language, options?: RunOptions): void;
  /** Runs a script file, which is judged if its text is known. */
  evaluatesFile(language: Language, path: Word, options?: RunOptions): void;
  /** An option or variable makes it run this command, which asks unless that is known to be harmless. */
  runsHelper(command: Word, cause?: readonly Word[]): void;
  /** What it prints, when the command alone tells. */
  prints(text: Word): void;
  /** What a file, or else its input, holds, when the command alone tells. */
  contentOf(path?: Word): Word | undefined;
  /** What it prints is decoded, so nobody has seen it. */
  decodes(): void;
  printsEnvironment(): void;
  /** Prints the file as version control has it, which discards its changes if that is saved over it. */
  printsOldVersion(path: Word): void;
  /** Its input and arguments leave the machine. */
  transmits(): void;
  /** Judges the variables in what it sends, once all of that and its addresses have been reported. */
  checksSecrets(): void;
}

export interface Program {
  /** As `Invocation.program` has them, with spaces between. */
  readonly names?: string;
  /** For a family of names, such as `mkfs.*`. */
  readonly pattern?: RegExp;
  /** The shells in which the names mean this program; all of them when absent. */
  readonly shells?: readonly Shell[];
  inspect?(invocation: Invocation, report: Report): void;
  /** The arguments with global options dropped and long flags first, for deny and ask globs. */
  canonical?(invocation: Invocation): readonly string[];
  /** Whether this use changes nothing, for `defaults.command` and `read_only`. */
  readOnly?(invocation: Invocation): boolean;
}
