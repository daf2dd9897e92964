/** Turns bytes into text, however an editor or a shell saved them: as UTF-8, UTF-16 or Windows-1252. */
import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** A whole file. A byte-order mark overrules the guess. */
export function decodeText(bytes: Uint8Array): string {
  const sample = bytes.subarray(0, 4096);
  const utf16 = bytes.length % 2 === 0 ? unmarkedUtf16(sample, sample.length / 8) : undefined;
  return legacyHookDecode(bytes, utf16 ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252'));
}

/** For JSON and for streams. UTF-16 without a mark must start with so many ASCII characters. */
export const encodingAtStart = (bytes: Uint8Array, characters = 1): 'utf-8' | 'utf-16le' | 'utf-16be' =>
  getBOMEncoding(bytes) ?? unmarkedUtf16(bytes.subarray(0, 2 * characters), characters - 1) ?? 'utf-8';

/**
 * The zero halves of ASCII characters give UTF-16 away, if there are more than `threshold`. Statistical detectors do not
 * serve here: one stray NUL can make them read a script as Chinese text, in which no rule finds anything.
 */
function unmarkedUtf16(sample: Uint8Array, threshold: number): 'utf-16le' | 'utf-16be' | undefined {
  if (!sample.includes(0)) return undefined;
  const balance = sample.reduce((sum, byte, at) => (byte === 0 ? sum + (at % 2 === 1 ? 1 : -1) : sum), 0);
  if (Math.abs(balance) <= threshold) return undefined;
  return balance > 0 ? 'utf-16le' : 'utf-16be';
}
