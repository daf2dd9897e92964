/** A stretch of text that must not be shown. */

export const hidden = '****';

export interface Secret {
  readonly start: number;
  readonly end: number;
  readonly kind: 'token' | 'private-key' | 'password' | 'custom';
  /** `****` unless given. */
  readonly replacement?: string;
}

/** How far a value reaches: a password may hold any punctuation, while a token ends at a comma or a bracket. */
export type Extent = 'password' | 'token' | 'line';

/** Where values end, and what may be hidden, differs between plain text and a command. */
export interface Syntax {
  /** The value that begins at `start`, inside its quotes if it has any. `end` is how far the text was read. */
  valueAt(start: number, extent: Extent): { readonly start: number; readonly end: number };
  /** The part of a secret that may be hidden. */
  hideable(secret: Secret): Secret | undefined;
}

/** The end of what a sticky expression matches at `start`. */
export function endOf(sticky: RegExp, text: string, start: number): number {
  sticky.lastIndex = start;
  return sticky.test(text) ? sticky.lastIndex : start;
}

/** Calls `visit` for each match of a global expression. It may return the position at which to go on. */
export function eachMatch(global: RegExp, text: string, visit: (match: RegExpExecArray) => number | void): void {
  global.lastIndex = 0;
  for (let match = global.exec(text); match; match = global.exec(text)) {
    global.lastIndex = Math.max(global.lastIndex, visit(match) ?? 0);
  }
}
