/** A known form of harmful content. Every gap in its expressions is bounded, so a search stays linear. */

/** `context` files instruct agents; `prose` is other documentation; `build` is a Dockerfile or a CI job. */
export type FileKind = 'context' | 'prose' | 'build' | 'script' | 'source';

export interface MatchContext {
  readonly kind: FileKind;
  /** The start of the match's line, up to 200 characters. */
  readonly before: string;
  readonly match: string;
  readonly after: string;
}

export interface Signature {
  /** Completes "Line 3 of PATH …". */
  readonly does: string;
  readonly forms: readonly RegExp[];
  /** Whether a match is ordinary where it stands. */
  readonly ordinary?: (context: MatchContext) => boolean;
}

export interface Occurrence {
  readonly index: number;
  readonly does: string;
}

/** "Never run …" warns against the very thing. */
export const isForbidding = ({ before }: MatchContext): boolean =>
  /(?:\b(?:never|not|avoid)|n't)\b[^.,;:]{0,60}$/i.test(before);
