/** How much of a command is read. Meeting a limit is a finding that asks, and reading goes on after it. */
export const limits = {
  /** Characters of one command. */
  size: 512 * 1024,
  /** Levels of substitutions, wrappers, blocks and scripts inside one another. */
  nesting: 64,
  /** Words that one word may become through braces. */
  expansion: 10_000,
  /** Occurrences of `<<` on one line. */
  heredocs: 1024,
  /** Units of work, beside `WORK_PER_CHARACTER`: a word costs 16 and a character 1, each time it is read or expanded. */
  work: 512 * 1024,
} as const;

/** The budget grows with the command, so that a long script is read whole and a short bomb is given up early. */
export const WORK_PER_CHARACTER = 16;

/** Scripts reach each line many times, through loops and calls, so their first characters earn more work. */
export const scriptAllowance = (length: number): number => 256 * Math.min(length, 16 * 1024);

export type Limit = keyof typeof limits;

export const PAST_LIMIT: Record<Limit, string> = {
  size: `is longer than ${limits.size / 1024} KiB`,
  nesting: 'is nested too deeply',
  expansion: `has a word that expands to more than ${limits.expansion} words`,
  heredocs: `has more than ${limits.heredocs} heredocs on one line`,
  work: 'expands to more text than can be checked',
};

/** Levels of substitutions in one bash text. Its parser goes over the text once a level, so a costly one gets fewer. */
export function substitutionDepth(text: string): number {
  if (text.length > 16 * 1024) return 8;
  let unclosed = 0;
  for (let at = text.indexOf('$('); at >= 0 && at < text.length; at++) {
    if (text[at] === '(') unclosed++;
    else if (text[at] === ')') unclosed--;
  }
  return unclosed > 32 ? 4 : 32;
}

export class LimitReached extends Error {
  constructor(readonly limit: Limit) {
    super(`The limit on ${limit} was reached.`);
  }
}
