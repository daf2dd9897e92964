/** How much of a command is read. Past a limit the answer is an ask, with whatever was found before it. */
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
  constructor(readonly limit: keyof typeof limits) {
    super(`The limit on ${limit} was reached.`);
  }
}
