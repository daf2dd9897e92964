/** Spells words so that a shell reads each back as one word. */

/** In single quotes, unless the word is `bare`. The quotes cannot hold an apostrophe, so it is spelt outside them. */
const posix = (apostrophe: string, bare?: RegExp) => (word: string) =>
  bare?.test(word) ? word : `'${word.replaceAll("'", apostrophe)}'`;

/** Either spelling of an apostrophe would do anywhere, but the results are stored and compared, so each style keeps its own. */
const styles = {
  /** As Python's shlex.quote. */
  argument: posix(`'"'"'`, /^[\w@%+=:,./-]+$/),
  /** For a policy's patterns and the text that they are tried on. Wildcards stay bare. */
  pattern: posix(`'"'"'`, /^[\w@%+=:,./~^{}*?[\]-]+$/),
  /** A `~` stays bare, since the tool may expand it. */
  toolArgument: posix(String.raw`'\''`, /^[\w@%+=:,./~-]+$/),
  /** Always in quotes, so that the word cannot be read as a keyword or an assignment. */
  literal: posix(String.raw`'\''`),
  /** Double quotes around spaces are all that cmd.exe and PowerShell have in common. */
  windows: (word: string) => (/\s/.test(word) ? `"${word}"` : word),
};

type Style = keyof typeof styles;

export const shellQuote = (word: string, style: Style = 'argument'): string => styles[style](word);

/** Each word stays one word, so an operator among them is data. */
export const shellJoin = (words: readonly string[], style?: Style): string =>
  words.map((word) => shellQuote(word, style)).join(' ');
