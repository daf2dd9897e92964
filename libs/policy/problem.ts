/** What is wrong with a policy, and where. */

export interface Place {
  /** The key, such as `approvals.deny[2]`; empty for the document as a whole. */
  readonly path: string;
  /** From 1. */
  readonly line: number;
  /** From 1. Only inside a condition. */
  readonly column?: number;
  /** Absent when the place is in the policy itself. */
  readonly file?: string;
}

export interface Problem extends Place {
  readonly message: string;
}

/** A value with the place where its author wrote it. */
export interface Written<T> extends Place {
  readonly value: T;
  /** It was written with a space at its end, which has been dropped. */
  readonly endsInSpace?: true;
  /** For a condition: its text in the document, with any quotes, and the column at which that starts. */
  readonly spelling?: { readonly text: string; readonly column: number };
}

export const wholeDocument: Place = { path: '', line: 1 };

export const problemAt = ({ path, line, column, file }: Place, message: string): Problem => ({
  path,
  line,
  ...(column !== undefined && { column }),
  message,
  ...(file !== undefined && { file }),
});

export const inReadingOrder = (problems: readonly Problem[]): Problem[] =>
  problems.toSorted((a, b) => (a.file ?? '').localeCompare(b.file ?? '') || a.line - b.line);

/** `policy.yaml:7: unknown key …`, which editors and CI logs turn into a link. */
export const formatProblem = (problem: Problem, policyName: string): string =>
  `${problem.file ?? policyName}:${problem.line}${problem.column ? `:${problem.column}` : ''}: ${problem.message}`;

const QUOTED_LENGTH = 120;

/** An author's text inside a message: short, and with nothing in it that a terminal would act on or hide. */
export function quote(text: string): string {
  // Cutting inside a word could leave part of a secret that masking no longer recognises.
  const short = text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH).replace(/[\w+/=-]+$/, '')}…` : text;
  return `"${short.replace(/[\p{Cc}\p{Cf}\u00a0\u2028\u2029]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`)}"`;
}

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
