/** Cuts an agent's text into the pieces that are drawn differently: what a finding is about, and what would be invisible. */
import { hiddenCharacters, spell, type Finding } from '#contract';

export type Cause = Pick<Finding, 'text' | 'verdict' | 'cleared' | 'line'>;

interface Stretch {
  text: string;
  tone?: 'ask' | 'deny';
}

const tones = [undefined, 'ask', 'deny'] as const;

type Place = [start: number, end: number];

const preferring = (places: Place[], test: (place: Place) => boolean) =>
  places.some(test) ? places.filter(test) : places;

const insideAWord = /[\w./-]/;

/** Where a finding's text stands. The same letters may be harmless elsewhere, so whole words on its own line win. */
function placesOf(text: string, { text: sought, line }: Cause): Place[] {
  // A long finding arrives cut short.
  const words = text.includes(sought) ? sought : sought.replace(/…$/, '');
  if (words === '') return [];
  const places: Place[] = [];
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + words.length))
    places.push([at, at + words.length]);
  const wholeWords = preferring(places, ([start, end]) => !insideAWord.test(text.charAt(start - 1) + text.charAt(end)));
  if (line === undefined || wholeWords.length < 2) return wholeWords;

  const lines = text.split('\n', line);
  const lineEnd = lines.join('\n').length;
  const lineStart = lineEnd - (lines.at(-1)?.length ?? 0);
  return preferring(wholeWords, ([start]) => start >= lineStart && start <= lineEnd);
}

/** The whole text in order. Where findings overlap the stricter one shows, and a cleared one does not. */
export function stretchesOf(text: string, causes: readonly Cause[]): Stretch[] {
  const gravity = new Uint8Array(text.length);
  for (const verdict of ['ask', 'deny'] as const) {
    for (const cause of causes.filter((each) => each.verdict === verdict && !each.cleared)) {
      for (const [start, end] of placesOf(text, cause)) gravity.fill(tones.indexOf(verdict), start, end);
    }
  }
  const stretches: Stretch[] = [];
  for (let start = 0, end = 1; start < text.length; end++) {
    if (gravity[end] === gravity[start]) continue;
    stretches.push({ text: text.slice(start, end), tone: tones[gravity[start] ?? 0] });
    start = end;
  }
  return stretches;
}

/** No script piles up more than four marks on a letter. A taller pile is drawn over the lines around it. */
const concealing = new RegExp(`${hiddenCharacters.source}|\\p{M}(?<=\\p{M}{5})`, 'gu');

const hiddenRun = new RegExp(`(${concealing.source})\\1{0,999}`, 'gu');

/** Past this many, they are spelled in the text itself: an element for each would stall the page. */
const mostMarked = 500;

export function spelledOut(text: string): { text: string; hidden?: true }[] {
  const pieces: { text: string; hidden?: true }[] = [];
  let done = 0;
  for (const { 0: run, 1: character = '', index } of text.matchAll(hiddenRun)) {
    if (pieces.length >= mostMarked * 2) break;
    const times = run.length / character.length;
    pieces.push(
      { text: text.slice(done, index) },
      { text: spell(character) + (times > 1 ? `×${times}` : ''), hidden: true },
    );
    done = index + run.length;
  }
  return [...pieces, { text: text.slice(done).replace(concealing, spell) }].filter((piece) => piece.text !== '');
}

export const countHidden = (text: string): number => text.match(concealing)?.length ?? 0;

const longestExcerpt = 240;
const longestLeadIn = 48;

/** The start of a text on one line, for a list; or, if the first finding would be out of sight, the text from there on. */
export function excerptOf(stretches: readonly Stretch[]): Stretch[] {
  const [first, second] = stretches;
  const skips = first && second && !first.tone && first.text.length > longestLeadIn;
  const excerpt: Stretch[] = skips ? [{ text: '… ' }] : [];
  let room = longestExcerpt;
  for (const { text, tone } of stretches.slice(skips ? 1 : 0)) {
    // Half of a surrogate pair would be spelled out as an invisible character.
    const kept = text.length > room ? `${text.slice(0, room).replace(/[\ud800-\udbff]$/, '')}…` : text;
    excerpt.push({ text: kept.replaceAll('\n', ' ⏎ '), tone });
    room -= text.length;
    if (room < 0) break;
  }
  return excerpt;
}
