/** Turns the words after `--` into the command line that is judged. */

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);

/** Each word stays one word, so an operator among them is data. */
export const joinWords = (words: readonly string[]): string => words.map(quoted).join(' ');
