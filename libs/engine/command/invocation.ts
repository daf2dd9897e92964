/** The shell-neutral form that every reader produces and every rule reads. */
import type { Shell } from '#contract';

export interface Word {
  /** After quote removal and expansion. A part that cannot be known keeps its spelling (`$X`); the home folder is `~`. */
  readonly text: string;
  readonly known: boolean;
  /** Holds an unquoted `*`, `?` or `[`. */
  readonly glob?: boolean;
  /** The programs of the command or process substitutions in it. */
  readonly from?: readonly Invocation[];
}

export interface Redirect {
  readonly access: 'read' | 'write';
  readonly target: Word;
}

export type Input =
  /** A heredoc, a here-string, or a pipe whose content is known (`echo … |`). */
  | { readonly kind: 'text'; readonly text: Word }
  | { readonly kind: 'file'; readonly path: Word }
  /** The programs upstream, first to last. */
  | { readonly kind: 'pipe'; readonly from: readonly Invocation[] };

/** One program that would run. A wrapper and the program it starts are two invocations. */
export interface Invocation {
  /** The base name in lower case, without `.exe`; a PowerShell alias is replaced by its cmdlet. */
  readonly program: string;
  readonly name: Word;
  readonly args: readonly Word[];
  /** Variables set for this program. */
  readonly env: ReadonlyMap<string, Word>;
  readonly cwd?: string;
  readonly redirects: readonly Redirect[];
  readonly input?: Input;
  readonly shell: Shell;
  /** The wrapper, shell or interpreter that starts it. */
  readonly parent?: Invocation;
  /** It runs somewhere else: behind `ssh`, `docker exec` or `kubectl exec`. */
  readonly remote: boolean;
  /** Its source text, as written. */
  readonly text: string;
  /** Its line in the whole command, from 1. */
  readonly line: number;
}

export const literal = (text: string): Word => ({ text, known: true });
