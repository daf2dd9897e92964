/** Brace expansion: `a{b,c}` and `{1..3}`. */
import type { WordPart } from 'unbash';
import { SKIMMED_SIZE, type Budget } from '../budget.js';
import { LimitReached, limits } from '../limits.js';

/** Unquoted text as it was written, or a part that braces do not look into. */
export type Atom = string | WordPart;

const SEQUENCE = /^(?:(-?\d{1,15})\.\.(-?\d{1,15})|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.-?(\d{1,15}))?$/;

/** An open brace: the alternatives that are complete, and the words of the one being read. */
interface Group {
  readonly before: Atom[][];
  readonly done: Atom[][][];
}

export function expandBraces(parts: readonly WordPart[], budget: Budget): Atom[][] {
  const most = budget.skimming ? SKIMMED_SIZE : limits.expansion;
  const open: Group[] = [];
  let words: Atom[][] = [[]];
  const append = (endings: readonly (readonly Atom[])[]) => {
    if (words.length * endings.length > most) throw new LimitReached('expansion');
    const [only] = endings;
    if (only && endings.length === 1) {
      budget.spend(words.length * only.length);
      for (const word of words) for (const atom of only) word.push(atom);
    } else {
      budget.spend(endings.reduce((sum, ending) => sum + (ending.length + (words[0]?.length ?? 0)) * words.length, 0));
      words = words.flatMap((word) => endings.map((ending) => [...word, ...ending]));
    }
  };
  const close = ({ before, done }: Group, closed: boolean) => {
    const alternatives = [...done, words];
    const inner = words.length === 1 && words[0]?.length === 1 ? words[0][0] : undefined;
    const steps = closed && done.length === 0 && typeof inner === 'string' ? sequence(inner, most) : undefined;
    words = before;
    if (steps) return append(steps.map((step) => [step]));
    if (closed && done.length > 0) return append(alternatives.flat());
    alternatives.forEach((alternative, index) => {
      append([[index === 0 ? '{' : ',']]);
      append(alternative);
    });
    if (closed) append([['}']]);
  };

  for (const atom of parts.flatMap(atomsOf)) {
    const group = open.at(-1);
    if (atom === '{') {
      if (open.push({ before: words, done: [] }) > limits.nesting) throw new LimitReached('nesting');
      words = [[]];
    } else if (atom === ',' && group) {
      group.done.push(words);
      words = [[]];
    } else if (atom === '}' && group) {
      open.pop();
      close(group, true);
    } else {
      append([[atom]]);
    }
  }
  for (const group of open.reverse()) close(group, false);
  return words;
}

function atomsOf(part: WordPart): Atom[] {
  if (part.type === 'BraceExpansion' && part.parts) return ['{', ...part.parts.flatMap(atomsOf), '}'];
  if (part.type !== 'BraceExpansion' && part.type !== 'Literal') return [part];
  return part.text.match(/[{},]|\\.?|[^{},\\]+/gs) ?? [];
}

function sequence(text: string, most: number): string[] | undefined {
  const [match, from, to, fromLetter = '', toLetter = '', by] = SEQUENCE.exec(text) ?? [];
  if (!match) return undefined;
  const first = from ? Number(from) : fromLetter.charCodeAt(0);
  const last = to ? Number(to) : toLetter.charCodeAt(0);
  const step = (Number(by) || 1) * (last < first ? -1 : 1);
  const length = Math.floor((last - first) / step) + 1;
  if (length > most) throw new LimitReached('expansion');
  const width = from && to && /(?:^| )0\d/.test(`${from} ${to}`) ? Math.max(from.length, to.length) : 0;
  return Array.from({ length }, (_, index) =>
    from ? String(first + index * step).padStart(width, '0') : String.fromCharCode(first + index * step),
  );
}
