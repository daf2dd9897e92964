/** Finds which of many clues a text may hold, by filing each under its rarest trigram: a run of three characters. */
import { spend } from '../effort.js';
import { foldCase } from '../glob.js';
import { edge, type Clue } from './fields.js';

/** Units of effort. */
const CHARACTER_COST = 0.02;
const EDGE = edge.charCodeAt(0);
const FILTER_BITS = 12;

/** Seven bits of a character. The few other letters whose lower case is in ASCII, such as the Kelvin sign, count as that. */
const folded = (code: number): number =>
  ((code < 0x80 ? code : foldCase(String.fromCharCode(code)).charCodeAt(0)) | 0x20) & 0x7f;

/** The trigram that ends in this character, given the one that ended in the last. Letter case is ignored. */
const next = (trigram: number, character: number): number => ((trigram << 7) | folded(character)) & 0x1f_ffff;
const slotOf = (trigram: number): number => Math.imul(trigram, 0x9e37_79b1) >>> (32 - FILTER_BITS);

function trigramsOf({ parts }: Clue): number[] {
  const trigrams: number[] = [];
  for (const part of parts)
    for (let at = 0, trigram = 0; at < part.length; at++) {
      trigram = next(trigram, part.charCodeAt(at));
      if (at >= 2) trigrams.push(trigram);
    }
  return trigrams;
}

export class TrigramIndex {
  private readonly uses = new Map<number, number>();
  private readonly byTrigram = new Map<number, number[]>();
  /** Most trigrams of a text are in no clue, and this tells so quicker than the map does. */
  private readonly filter = new Uint8Array(1 << FILTER_BITS);
  /** Their clues are too short for a trigram. */
  private readonly unfiled: number[] = [];
  private readonly all: number[] = [];

  /** Every clue is counted before any is filed. */
  count(clue: Clue): void {
    for (const trigram of trigramsOf(clue)) this.uses.set(trigram, (this.uses.get(trigram) ?? 0) + 1);
  }

  rarest(clue: Clue): { trigram?: number; uses: number } {
    let best: { trigram?: number; uses: number } = { uses: 2 ** 32 };
    for (const trigram of trigramsOf(clue)) {
      const uses = this.uses.get(trigram) ?? 0;
      if (uses <= best.uses) best = { trigram, uses };
    }
    return best;
  }

  file(clue: Clue, position: number): void {
    const { trigram } = this.rarest(clue);
    const positions = trigram === undefined ? this.unfiled : (this.byTrigram.get(trigram) ?? []);
    for (const list of [positions, this.all]) if (list.at(-1) !== position) list.push(position);
    if (trigram === undefined) return;
    this.byTrigram.set(trigram, positions);
    this.filter[slotOf(trigram)] = 1;
  }

  /** Ends the filing, and tells whether anything was filed. */
  finish(): boolean {
    this.uses.clear();
    return this.all.length > 0;
  }

  /** Adds the lists of positions whose clues the values may hold. */
  collect(values: readonly string[] | undefined, lists: (readonly number[])[]): void {
    if (!values) return void lists.push(this.all);
    if (values.length > 0 && this.unfiled.length > 0) lists.push(this.unfiled);
    for (const value of values) {
      spend(CHARACTER_COST * value.length);
      for (let at = 0, trigram = folded(EDGE); at <= value.length; at++) {
        trigram = next(trigram, at < value.length ? value.charCodeAt(at) : EDGE);
        const positions = this.filter[slotOf(trigram)] ? this.byTrigram.get(trigram) : undefined;
        if (positions) lists.push(positions);
      }
    }
  }
}
