/** Finds where a character of a value stands in the document, whichever way YAML has quoted or folded the value. */
import type { Place, Written } from '../problem.js';

const OPENING = /^(?:["']|[|>].*\n)?/;

/** Quoting and folding only add characters or change white space, so the value's others stand in the spelling in order. */
export function placeIn({ path, line, file, value, spelling }: Written<string>, offset: number): Place {
  if (!spelling) return { path, line, file };
  const { text, column } = spelling;
  let [found, next] = [0, OPENING.exec(text)?.[0].length ?? 0];
  for (const character of value.slice(0, offset + 1).replace(/\s/g, '')) {
    found = Math.max(found, text.indexOf(character, next));
    next = found + 1;
  }
  const lines = text.slice(0, found).split('\n');
  const before = lines.at(-1)?.length ?? 0;
  return { path, file, line: line + lines.length - 1, column: before + (lines.length > 1 ? 1 : column) };
}
