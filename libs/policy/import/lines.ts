import { LineCounter } from 'yaml';

/** Gives the line, from 1, of an offset in the text. */
export function lineFinder(text: string): (offset: number) => number {
  const lines = new LineCounter();
  lines.addNewLine(0);
  for (const { index } of text.matchAll(/\n/g)) lines.addNewLine(index + 1);
  return (offset) => lines.linePos(offset).line;
}
