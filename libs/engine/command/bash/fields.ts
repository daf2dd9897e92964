/** Gathers the pieces of a word into the arguments that it becomes. */
import { MOST_SOURCES, type Invocation, type Word } from '../invocation.js';

const GLOB = /[*?]|\[[^\]]{1,64}\]/;
const EXPANSION = /[$`]/;

export const hasGlob = (text: string): boolean => GLOB.test(text);

export class Fields {
  private readonly words: Word[] = [];
  private text = '';
  private started = false;
  private known = true;
  private glob = false;
  private written = false;
  private indirect = false;
  private quotedTilde = false;
  private from: readonly Invocation[] | undefined;

  /** Text that stands in the command itself. Even empty, it makes an argument. */
  write(text: string, glob = false, quotedTilde = false): void {
    if (this.text === '') this.quotedTilde = quotedTilde;
    this.text += text;
    this.started = true;
    this.written ||= text.trim() !== '';
    this.glob ||= glob;
  }

  /** A value, whole. */
  insert(value: Word, glob = value.glob ?? false): void {
    if (this.text === '') this.quotedTilde = value.quotedTilde ?? false;
    this.text += value.text;
    this.started = true;
    this.known &&= value.known;
    this.glob ||= glob;
    if (value.indirect) this.indirect = true;
    else this.written ||= value.text !== '';
    if (value.from) this.from = this.from ? [...this.from, ...value.from].slice(-MOST_SOURCES) : value.from;
  }

  /** An unquoted value, which is split at the separators and then read as a pattern. */
  split(value: Word, separators: string): void {
    const { text } = value;
    const partlyKnown = !value.known && EXPANSION.test(text);
    const take = (piece: string) => {
      const known = partlyKnown ? !EXPANSION.test(piece) : value.known;
      if (piece !== '') this.insert({ ...value, text: piece, known }, known ? hasGlob(piece) : value.glob);
    };
    let start = 0;
    let depth = 0;
    let inBackticks = false;
    for (let at = 0; at < text.length; at++) {
      const character = text.charAt(at);
      // The spelling of an unknown part stays in one piece.
      if (partlyKnown && character === '`') inBackticks = !inBackticks;
      else if (partlyKnown && '({'.includes(character)) depth++;
      else if (depth > 0 && ')}'.includes(character)) depth--;
      else if (depth === 0 && !inBackticks && separators.includes(character)) {
        take(text.slice(start, at));
        this.end();
        start = at + 1;
      }
    }
    take(text.slice(start));
  }

  end(): void {
    if (!this.started) return;
    const { text, known, glob, from, quotedTilde } = this;
    this.words.push({ text, known, glob, from, indirect: this.indirect && !this.written, quotedTilde });
    this.text = '';
    this.known = true;
    this.started = this.glob = this.written = this.indirect = this.quotedTilde = false;
    this.from = undefined;
  }

  finish(): Word[] {
    this.end();
    return this.words;
  }
}
