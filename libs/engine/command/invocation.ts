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
  /** All of it comes from a substitution or an unknown variable, even if its text could be worked out. */
  readonly indirect?: boolean;
  /** Its leading `~` was quoted, so it names a file called `~`. */
  readonly quotedTilde?: boolean;
  /** It stands for what a search finds, and each match is sure to have one of these names. */
  readonly names?: readonly string[];
  /** For a heredoc, the line of the whole command on which its text starts. */
  readonly line?: number;
}

export interface Redirect {
  readonly access: 'read' | 'write';
  readonly target: Word;
  readonly append?: boolean;
  /** It takes a stream other than standard input or output, as `2>` does. */
  readonly aside?: boolean;
}

export type Input =
  /** A heredoc, a here-string, or a pipe whose content is known (`echo … |`). */
  | { readonly kind: 'text'; readonly text: Word }
  | { readonly kind: 'file'; readonly path: Word }
  /** The programs upstream, first to last; of a very long pipeline, the nearest. */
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
  /** It is only a guess that the unknown program before it runs it. */
  readonly tentative?: boolean;
  /** It stands in a branch that may not be taken. */
  readonly conditional?: boolean;
  /** Its source text, as written. */
  readonly text: string;
  /** Its line in the whole command, from 1. */
  readonly line: number;
}

/** How many of the programs that feed a word or a pipe are kept. */
export const MOST_SOURCES = 16;

export const literal = (text: string): Word => ({ text, known: true });

/** Stands for a value that only running the command would tell. */
export const unknown = (spelling: string, from?: readonly Invocation[]): Word => ({
  text: spelling,
  known: false,
  indirect: true,
  from,
});

/** Other text with the same origin, such as a part of the word. */
export const withText = (word: Word, text: string): Word => ({ ...word, text });

/** Words run together, as `eval` and `ssh` do with their arguments. */
export function joinWords(words: readonly Word[], separator = ' '): Word {
  if (words.length === 1 && words[0]) return words[0];
  return {
    text: words.map((word) => word.text).join(separator),
    known: words.every((word) => word.known),
    from: words.some((word) => word.from) ? [...new Set(words.flatMap((word) => word.from ?? []))] : undefined,
  };
}

export const sourcesOf = (input: Input | undefined): readonly Invocation[] | undefined =>
  input?.kind === 'pipe' ? input.from : input?.kind === 'text' ? input.text.from : input?.path.from;

/** Stands for a part of a script of which no words are known. */
export const partOf = (parent: Invocation, text: string): Invocation => ({
  ...parent,
  program: '',
  name: literal(''),
  args: [],
  redirects: [],
  input: undefined,
  parent,
  text,
});
