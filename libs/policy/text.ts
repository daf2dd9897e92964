/** Drops byte-order marks and ends lines in `\n`. A lone CR ends a line only in a file that has no other line ending. */
export function normaliseText(text: string): string {
  return text.replace(/^\uFEFF+/, '').replace(text.includes('\n') ? /\r\r?\n/g : /\r/g, '\n');
}
