/** Masks a text that arrives in pieces, so that a secret split between two is still caught. */
import type { Masker } from './masker.js';
import { keyHeader } from './tokens.js';

/** A line or a private key is held back until it ends, up to this many characters. */
const maxHeld = 1 << 20;
/** What stays behind when a longer line has to be cut: more than any secret with its label. */
const overlap = 1 << 15;

export class RedactingStream {
  readonly #masker: Masker;
  #held = '';

  constructor({ masker }: { readonly masker: Masker }) {
    this.#masker = masker;
  }

  /** Gives as much masked text as can be let go. */
  push(piece: string): string {
    this.#held += piece;
    if (!/[\r\n]/.test(piece) && this.#held.length < maxHeld) return '';
    const cut = this.#held.length < maxHeld ? this.#wholeLines() : this.#wholeLines() || this.#betweenSecrets();
    const ready = this.#held.slice(0, cut);
    this.#held = this.#held.slice(cut);
    return this.#masker.mask(ready);
  }

  /** Gives the rest. */
  end(): string {
    const rest = this.#held;
    this.#held = '';
    return this.#masker.mask(rest);
  }

  /** The end of the last whole line that is not part of an unfinished private key. */
  #wholeLines(): number {
    const held = this.#held;
    const lineStart = (at: number) => Math.max(held.lastIndexOf('\n', at), held.lastIndexOf('\r', at)) + 1;
    let cut = lineStart(held.length);
    const headers = [...held.matchAll(keyHeader)].reverse();
    for (const { index } of headers) {
      if (index >= cut) continue;
      if (cut - index > overlap || held.slice(index, cut).includes('-----END')) break;
      cut = lineStart(index);
    }
    return cut;
  }

  /** A place in an overlong line that parts no secret from its label. */
  #betweenSecrets(): number {
    const labelRoom = 512;
    let cut = this.#held.length - overlap;
    for (const { start, end } of this.#masker.find(this.#held)) {
      if (start - labelRoom >= cut) break;
      if (end > cut) return end;
    }
    if (/[\udc00-\udfff]/.test(this.#held.charAt(cut))) cut--;
    return cut;
  }
}
