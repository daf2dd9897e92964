/** Turns offsets in a text into line numbers. */

/** Quick when offsets come in order, or nearly so. */
export function lineCounter(text: string, firstLine: number): (offset: number) => number {
  let at = 0;
  let line = firstLine;
  return (offset) => {
    for (; at < offset; at++) if (text[at] === '\n') line++;
    for (; at > offset; at--) if (text[at - 1] === '\n') line--;
    return line;
  };
}
