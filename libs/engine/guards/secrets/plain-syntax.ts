/** Where a value ends in plain text: logs, settings, JSON and prose. */
import { endOf, type Extent, type Syntax } from './secret.js';

const maxQuoted = 8192;
/** A quote that never closes, or a terminal's colour code. */
const opening = /["']|(?:(?!\s)\p{Cc}\[[\d;]{0,16}m){1,4}/uy;

/** A password may hold a quote, but not one that closes the string around it, so JSON stays JSON. */
const bare: Record<Extent, RegExp> = {
  password: /(?:[^\s"'\\]+|\\\S?|["'](?![\s,;:)\]}>]|$)){0,256}/y,
  token: /[^\s\p{Cc}"'`\\,;&<>()[\]{}]*/uy,
  line: /[^\r\n"'`\\]*/y,
};

/** The inside of a string that opens at `start` and closes on the same line. Its quotes may be escaped ones. */
export function quotedAt(text: string, start: number): { start: number; end: number } | undefined {
  const quote = /^\\?["']/.exec(text.slice(start, start + 2))?.[0];
  if (!quote) return undefined;
  const inside = start + quote.length;
  for (let at = inside; at < Math.min(text.length, inside + maxQuoted) && text[at] !== '\n'; at++) {
    if (text.startsWith(quote, at)) return { start: inside, end: at };
    if (text[at] === '"' && closesJsonString(text, at)) break;
    if (text[at] === '\\' && (quote !== "'" || text[at + 1] !== "'")) at++;
  }
  return undefined;
}

/** In `"password=", "x"` the second quote ends a string; it does not open the value. */
const closesJsonString = (text: string, at: number): boolean =>
  /^["'](?:[,:]\s*(?:["'\d[{-]|true|false|null)|[\]}]|,?[ \t]*(?:\r?\n|$))/.test(text.slice(at, at + 12));

/** In `connect(password=abc);` the last two characters belong to the call. */
function endInBrackets(text: string, start: number, end: number): number {
  if (!/[([{][^()[\]{}\n]*$/.test(text.slice(Math.max(0, start - 200), start))) return end;
  const tailAt = text
    .slice(start, Math.min(end, start + 256))
    .search(/(?<=^[^([{]+)(?:[)\]}]+(?:[,;:.]?$|\.\w+\()|,$)/);
  return tailAt < 0 ? end : start + tailAt;
}

export const plainSyntax = (text: string): Syntax => ({
  valueAt(start, extent) {
    if (closesJsonString(text, start)) return { start, end: start };
    const quoted = quotedAt(text, start);
    if (quoted) return quoted;
    const from = endOf(opening, text, start);
    const end = endOf(bare[extent], text, from);
    return { start: from, end: extent === 'password' ? endInBrackets(text, from, end) : end };
  },
  hideable: (secret) => secret,
});
