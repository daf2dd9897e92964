/** How much of a command is read. Past a limit the answer is an ask, with whatever was found before it. */
export const limits = {
  /** Characters of one command. */
  size: 512 * 1024,
  /** Levels of substitutions, wrappers, blocks and scripts inside one another. */
  nesting: 64,
  /** Words that one word may become through braces. */
  expansion: 10_000,
  /** Units of work: a word costs 16 and a character 1, each time that it is read or expanded. */
  work: 4 * 1024 * 1024,
} as const;

export class LimitReached extends Error {
  constructor(readonly limit: keyof typeof limits) {
    super(`The limit on ${limit} was reached.`);
  }
}
