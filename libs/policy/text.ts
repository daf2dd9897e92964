/** Turns a file, as editors and shells really save it, into clean text. */

const SNIFFED_BYTES = 4096;

/** Reads UTF-8 or UTF-16, with or without a byte-order mark, else Windows-1252. Lines end in `\n`. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = sniffUtf16(bytes);
  if (encoding) return normaliseText(new TextDecoder(encoding).decode(bytes));
  try {
    return normaliseText(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    const hasUtf8Mark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    return normaliseText(new TextDecoder(hasUtf8Mark ? 'utf-8' : 'windows-1252').decode(bytes));
  }
}

/** For text that arrives decoded. A lone CR ends a line only in a file that has no other line ending. */
export function normaliseText(text: string): string {
  return text.replace(/^\uFEFF+/, '').replace(text.includes('\n') ? /\r\r?\n/g : /\r/g, '\n');
}

function sniffUtf16(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  if (bytes.length % 2 !== 0) return undefined;

  // Without a mark, the zero halves of ASCII characters give the byte order away.
  const units = Math.min(bytes.length, SNIFFED_BYTES) / 2;
  let zeroFirst = 0;
  let zeroSecond = 0;
  for (let unit = 0; unit < units; unit++) {
    if (bytes[unit * 2] === 0) zeroFirst++;
    if (bytes[unit * 2 + 1] === 0) zeroSecond++;
  }
  if (Math.abs(zeroFirst - zeroSecond) * 4 <= units) return undefined;
  return zeroSecond > zeroFirst ? 'utf-16le' : 'utf-16be';
}
