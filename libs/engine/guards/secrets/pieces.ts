/** Cuts a stream into pieces that can be masked one by one, because no secret lies across a cut. */
import { findSecrets } from './masker.js';
import { keyHeader } from './tokens.js';

/** A line is held back until it ends, up to this many characters. */
const maxHeld = 1 << 17;
/** What stays behind when a longer line has to be cut: more than any secret with its label. */
const overlap = 1 << 15;
const maxLabel = 512;

export async function* maskablePieces(chunks: AsyncIterable<string> | Iterable<string>): AsyncGenerator<string> {
  let held = '';
  for await (const chunk of chunks) {
    held += chunk;
    let cut = /[\r\n]/.test(chunk) ? afterWholeLines(held) : 0;
    if (held.length - cut > maxHeld) cut = betweenSecrets(held);
    if (cut > 0) yield held.slice(0, cut);
    held = held.slice(cut);
  }
  if (held !== '') yield held;
}

/** The end of the last whole line that is not part of an unfinished private key. */
function afterWholeLines(text: string): number {
  const lineStart = (at: number) => Math.max(text.lastIndexOf('\n', at), text.lastIndexOf('\r', at)) + 1;
  let cut = lineStart(text.length);
  for (const { index } of [...text.matchAll(keyHeader)].reverse()) {
    if (index >= cut) continue;
    if (cut - index > overlap || text.slice(index, cut).includes('-----END')) break;
    cut = lineStart(index);
  }
  return cut;
}

/** A place in an overlong line that parts no secret from its label; between words, for tenants' own patterns. */
function betweenSecrets(text: string): number {
  const latest = text.length - overlap;
  const gap = Math.max(...[' ', ',', '"'].map((character) => text.lastIndexOf(character, latest)));
  const cut = gap > latest - overlap ? gap : latest;
  return findSecrets(text).find(({ start, end }) => start - maxLabel < cut && end > cut)?.end ?? cut;
}
