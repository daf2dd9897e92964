/** A unified diff, in bounded time and of bounded size. */
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch, type StructuredPatchHunk } from 'diff';
import { spend } from '#engine';

/** Characters: of the whole diff, and of a line, so that one minified line cannot push out the rest. */
const longestDiff = 20_000;
const longestLine = 2000;
/** Finding the shortest diff is quadratic in its length. The time is in milliseconds. */
const search = { context: 3, maxEditLength: 1000, timeout: 250 };

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

const hasOnlyCrlf = (text: string): boolean => !/(?<!\r)\n/.test(text);

/** The first lines, up to `room` characters. */
function fitting(lines: readonly string[], room: number): string[] {
  const kept: string[] = [];
  for (const line of lines) {
    const short = line.length > longestLine ? `${line.slice(0, longestLine - 1)}…` : line;
    if ((room -= short.length + 1) < 0) break;
    kept.push(short);
  }
  return kept;
}

/** One hunk that replaces everything from the first line that differs to the last. */
function replacement(before: readonly string[], after: readonly string[]): StructuredPatchHunk {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [removed, added] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  return {
    oldStart: head + 1,
    oldLines: removed.length,
    newStart: head + 1,
    newLines: added.length,
    lines: [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)],
  };
}

/** What is written matters more than what goes, so where both do not fit, the removed lines get a quarter of the room. */
function withFewerRemovals(lines: readonly string[]): string[] {
  const isRemoval = (line: string, at: number) => at > 0 && line.startsWith('-');
  let allowed = fitting(lines.filter(isRemoval), longestDiff / 4).length;
  return lines.filter((line, at) => !isRemoval(line, at) || allowed-- > 0);
}

/** `text` is empty if nothing differs. */
export function boundedDiff(name: string, old: string, next: string): { text: string; isCut: boolean } {
  if (old === next) return { text: '', isCut: false };
  // A carriage return is worth showing only where it differs.
  const isCrlf = hasOnlyCrlf(old) && hasOnlyCrlf(next);
  const [before = '', after = ''] = [old, next].map((text) => (isCrlf ? text.replaceAll('\r\n', '\n') : text));
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];

  // Charged beforehand, so that a search which may be long is not begun on the event loop.
  spend(Math.min(oldLines.length + newLines.length, search.maxEditLength) ** 2);
  const found = structuredPatch(name, name, before, after, undefined, undefined, search);
  const hunks = found?.hunks ?? [replacement(oldLines, newLines)];
  const headers = { oldFileName: name, newFileName: name, oldHeader: undefined, newHeader: undefined };
  const whole = formatPatch({ ...headers, hunks }, FILE_HEADERS_ONLY);

  const lines = linesOf(whole);
  const shown = fitting(whole.length > longestDiff ? withFewerRemovals(lines) : lines, longestDiff);
  const text = `${shown.join('\n')}\n`;
  return { text, isCut: text !== whole };
}
